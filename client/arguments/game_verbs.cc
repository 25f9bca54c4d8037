#include <algorithm>
#include <limits>

#include "client/arguments/verbs.h"
#include "client/error.h"
#include "client/json.h"

namespace zermelo::client {
namespace {

uint32_t Saturate(uint64_t count) {
  return static_cast<uint32_t>(std::min<uint64_t>(count, std::numeric_limits<uint32_t>::max()));
}

void AddGameArguments(Verb verb, PartialCommand& draft, bool required) {
  verb.AddWord("GAME", "A name from `zermelo games`, or the path of a rules file", draft.game,
               required);
  verb.AddWords("SETTING", "name=value: a parameter, or a field of the start", draft.settings);
}

void AddBudget(Verb verb, v1::Query& query) {
  verb.AddText("--timeout", "TIME", "Give up after this long: 500ms, 30s, 2m, 1h",
               [&](const std::string& text) {
                 *query.mutable_budget()->mutable_time_limit() = ParseTime("--timeout", text);
               });
  verb.AddText("--memory", "SIZE", "Use no more memory than this: 64M, 2G",
               [&](const std::string& text) {
                 query.mutable_budget()->set_memory_bytes(ParseSize("--memory", text));
               });
  verb.AddText("--disk", "SIZE", "Use no more disk than this for what memory cannot hold",
               [&](const std::string& text) {
                 query.mutable_budget()->set_disk_bytes(ParseSize("--disk", text));
               });
  verb.AddCount("--threads", "Use no more threads than this", [&](uint64_t threads) {
    if (threads == 0) throw Error(Exit::kBadInput, "--threads must be at least 1");
    query.mutable_budget()->set_threads(Saturate(threads));
  });
}

v1::State ParseState(const std::string& json) {
  v1::State state;
  try {
    ReadJson("--start", json, state);
  } catch (const Error& error) {
    throw Error(error.status(), error.what() + std::string("\nIts form is ") +
                                    R"({"turn": 0, "fields": {"n": {"integer": "60"}}})");
  }
  return state;
}

void AddPosition(Verb verb, PartialCommand& draft) {
  v1::Query& query = draft.command.query;
  AddGameArguments(verb, draft, true);
  verb.AddText("--after", "M,M,...", "Start from the position that these moves reach",
               [&](const std::string& moves) {
                 for (const std::string& move : SplitMoves(moves)) query.add_after(move);
               });
  verb.AddText("--start", "JSON", "Start from a state that an answer gave with --json",
               [&](const std::string& json) { *query.mutable_start() = ParseState(json); });
  verb.AddFlag("--fastest", "The winner hurries and the loser holds out",
               [&] { query.set_fastest(true); });
  verb.AddFlag("--misere", "Swap the winner and the loser at every ending",
               [&] { query.set_misere(true); });
  AddBudget(verb, query);
}

void AddSteps(Verb verb, PartialCommand& draft) {
  verb.AddCount("--steps", "Show the first N moves in detail (default 100; 0 with --json)",
                [&](uint64_t steps) { draft.steps = Saturate(steps); });
}

void AddStates(Verb verb, v1::Query& query) {
  verb.AddFlag("--states", "With --json, give each position as data too",
               [&] { query.set_detail(v1::DETAIL_ALL); });
}

void AddBestEffort(Verb verb, PartialCommand& draft) {
  verb.AddFlag("--best-effort",
               "If it cannot be solved by --timeout, give a good move with no proof",
               [&] { draft.command.query.set_best_effort(true); });
}

// `choose` is the member of Query that selects the verb.
template <typename Choose>
Verb AddQuery(Verb program, const std::string& name, const std::string& summary, Choose choose,
              PartialCommand& draft) {
  const Verb verb =
      program.AddVerb(name, summary, [&draft, choose] { (draft.command.query.*choose)(); });
  AddClientOptions(verb, draft.command);
  AddPosition(verb, draft);
  AddDetachOptions(verb, draft);
  return verb;
}

void AddGames(Verb program, PartialCommand& draft) {
  const Verb verb = AddAction(program, "games", "The catalogue, or one game's rules and parameters",
                              Command::Action::kGames, draft.command);
  AddGameArguments(verb, draft, false);
  verb.AddFlag("--source", "Print the game's rules file", [&] { draft.wants_source = true; });
  AddBudget(verb, draft.command.query);
}

void AddCensus(Verb program, PartialCommand& draft) {
  v1::Query& query = draft.command.query;
  const Verb verb = AddQuery(program, "census", "Counts of positions and complete games",
                             &v1::Query::mutable_census, draft);
  verb.AddFlag("--values", "Also solve every position",
               [&] { query.mutable_census()->set_values(true); });
  verb.AddCount("--depth", "Stop after N plies",
                [&](uint64_t depth) { query.mutable_census()->set_depth(depth); });
}

void AddLines(Verb program, PartialCommand& draft) {
  v1::Query& query = draft.command.query;
  const Verb verb = AddQuery(program, "lines", "Every complete game with its outcome",
                             &v1::Query::mutable_lines, draft);
  verb.AddCount("--limit", "Stop after N games",
                [&](uint64_t limit) { query.mutable_lines()->set_limit(limit); });
  verb.AddFlag("--best", "Keep only best play", [&] { query.mutable_lines()->set_best(true); });
  AddStates(verb, query);
}

void AddTree(Verb program, PartialCommand& draft) {
  v1::Query& query = draft.command.query;
  const Verb verb = AddQuery(program, "tree", "The game tree, with best play marked",
                             &v1::Query::mutable_tree, draft);
  verb.AddCount("--depth", "Stop after N plies",
                [&](uint64_t depth) { query.mutable_tree()->set_depth(depth); });
  verb.AddFlag("--strategy", "Keep one move for the winner and every reply for the loser",
               [&] { query.mutable_tree()->set_strategy(true); });
  verb.AddFlag("--graph", "Give each position once, however many lines reach it",
               [&] { query.mutable_tree()->set_graph(true); });
  verb.AddChoice("--format", "FORMAT", "text, dot, or svg through Graphviz", draft.command.format,
                 {{"text", Format::kText}, {"dot", Format::kDot}, {"svg", Format::kSvg}});
  AddStates(verb, query);
}

void AddPlay(Verb program, PartialCommand& draft) {
  const Verb verb = AddAction(program, "play", "A game against perfect play",
                              Command::Action::kPlay, draft.command);
  AddPosition(verb, draft);
  verb.AddFlag("--best-effort", "Look for each move for a second, unless --timeout is given",
               [&] { draft.command.query.set_best_effort(true); });
  verb.AddChoice("--as", "SIDE", "first or second; by default, you move next", draft.command.side,
                 {{"first", v1::PLAYER_FIRST}, {"second", v1::PLAYER_SECOND}});
}

void AddExplore(Verb program, PartialCommand& draft) {
  ExploreArguments& explore = draft.command.explore;
  const Verb verb =
      AddAction(program, "explore", "A page on which to click through the solved game",
                Command::Action::kExplore, draft.command);
  AddPosition(verb, draft);
  verb.AddCount("--port", "Serve the page on this port of loopback; by default, any that is free",
                [&](uint64_t port) {
                  if (port > std::numeric_limits<uint16_t>::max())
                    throw Error(Exit::kBadInput, "--port must be at most 65535");
                  explore.port = static_cast<uint16_t>(port);
                });
  verb.AddFlag("--no-open", "Only print the page's address, and start no browser",
               [&] { explore.opens_browser = false; });
  verb.AddBytes("--html", "FILE.html", "Write a page that needs no server, and exit", explore.html);
}

void AddMatch(Verb program, PartialCommand& draft) {
  v1::Query& query = draft.command.query;
  const Verb verb =
      AddQuery(program, "match", "Seeded games between players", &v1::Query::mutable_match, draft);
  const std::string players = "perfect (the default), random, or one that the game offers";
  verb.AddText("--first", "PLAYER", players,
               [&](const std::string& name) { query.mutable_match()->set_first(name); });
  verb.AddText("--second", "PLAYER", players,
               [&](const std::string& name) { query.mutable_match()->set_second(name); });
  verb.AddCount("--games", "How many games to play (default 1)",
                [&](uint64_t games) { query.mutable_match()->set_games(games); });
  verb.AddCount("--seed", "The same seed plays the same games (default 0)",
                [&](uint64_t seed) { query.mutable_match()->set_seed(seed); });
  verb.AddFlag("--each-opening", "Play that many games after each first move",
               [&] { query.mutable_match()->set_each_opening(true); });
  AddSteps(verb, draft);
}

void AddCheck(Verb program, PartialCommand& draft) {
  const Verb verb =
      AddAction(program, "check", "Checks a rules file, and says how a position is stored",
                Command::Action::kCheck, draft.command);
  AddGameArguments(verb, draft, true);
  AddBudget(verb, draft.command.query);
}

// The options that sweep and positions share. `chosen` gives the part of the query that they set.
template <typename Chosen>
void AddSelection(const Verb& verb, const std::string& things, const std::string& more_results,
                  Chosen chosen) {
  using Text = const std::string&;
  verb.AddText("--where", "EXPR", "Keep the " + things + " where this holds: 'winner == SECOND'",
               [=](Text text) { chosen()->set_where(text); });
  verb.AddText(
      "--print", "EXPR",
      "winner (the default), score, distance, grundy, wins, " + more_results + "or any expression",
      [=](Text text) { chosen()->set_print(text); });
  verb.AddCount("--limit", "Stop after N rows",
                [=](uint64_t limit) { chosen()->set_limit(limit); });
  verb.AddText("--sum", "EXPR", "Print only the sum of this over the " + things,
               [=](Text text) { chosen()->set_sum(text); });
  verb.AddFlag("--count", "Print only how many " + things + " there are",
               [=] { chosen()->set_count(true); });
  verb.AddText("--max", "EXPR", "Print only the greatest value of this, and where it first is",
               [=](Text text) { chosen()->set_max(text); });
  verb.AddText("--min", "EXPR", "The same for the least",
               [=](Text text) { chosen()->set_min(text); });
  verb.AddText("--by", "EXPR", "Print only how many " + things + " have each value of this",
               [=](Text text) { chosen()->set_by(text); });
}

void AddPositions(Verb program, PartialCommand& draft) {
  v1::Query& query = draft.command.query;
  const Verb verb = AddQuery(program, "positions", "Every position that can be reached, solved",
                             &v1::Query::mutable_positions, draft);
  AddSelection(verb, "positions", "", [&] { return query.mutable_positions(); });
  verb.AddChoice("--format", "FORMAT", "table or csv", draft.command.format,
                 {{"table", Format::kTable}, {"csv", Format::kCsv}});
  verb.AddBytes("--plot", "FILE.svg", "Also draw the counts of --by", draft.command.plot);
}

void AddSweep(Verb program, PartialCommand& draft) {
  v1::Query& query = draft.command.query;
  const Verb verb =
      AddQuery(program, "sweep", "A table over ranges, name=a..b, of parameters or fields",
               &v1::Query::mutable_sweep, draft);
  AddSelection(verb, "cells", "positions, games, seconds, visited, ",
               [&] { return query.mutable_sweep(); });
  verb.AddFlag("--period", "Print only the period of the values, and stop once it is proved",
               [&] { query.mutable_sweep()->set_period(true); });
  verb.AddText("--cell-timeout", "TIME", "Leave a cell unknown after this long, and go on",
               [&](const std::string& text) {
                 *query.mutable_sweep()->mutable_cell_time_limit() =
                     ParseTime("--cell-timeout", text);
               });
  verb.AddChoice("--format", "FORMAT", "table, map, csv, or bfile for the OEIS",
                 draft.command.format,
                 {{"table", Format::kTable},
                  {"map", Format::kMap},
                  {"csv", Format::kCsv},
                  {"bfile", Format::kBfile}});
  verb.AddBytes("--plot", "FILE.svg", "Also draw a chart of one range or of --by, or a map of two",
                draft.command.plot);
}

}  // namespace

void AddTableVerbs(Verb program, PartialCommand& draft) {
  Command& command = draft.command;
  const Verb tables = program.AddVerb("tables", "Solved games that are kept on disk", [] {});
  AddClientOptions(tables, command);
  AddQuery(tables, "build", "Solves every position, and keeps the table for later questions",
           &v1::Query::mutable_build_table, draft);
  AddAction(tables, "list", "The tables, complete or not", Command::Action::kListTables, command)
      .AddFlag("--verify", "Check every byte of each", [&] { command.table.verifies = true; });
  AddAction(tables, "delete", "Removes a table", Command::Action::kDeleteTable, command)
      .AddWord("ID", "As `zermelo tables list` gives it", draft.table, true);
}

void AddGameVerbs(Verb program, PartialCommand& draft) {
  AddGames(program, draft);
  const Verb solve = AddQuery(program, "solve", "Who wins, and a line of best play",
                              &v1::Query::mutable_solve, draft);
  AddSteps(solve, draft);
  AddBestEffort(solve, draft);
  AddBestEffort(AddQuery(program, "analyze", "The verdict after every legal move",
                         &v1::Query::mutable_analyze, draft),
                draft);
  AddQuery(program, "value", "The combinatorial value of a game in which the last move wins",
           &v1::Query::mutable_value, draft)
      .AddBytes("--plot", "FILE.svg", "Also draw its thermograph", draft.command.plot);
  AddCensus(program, draft);
  AddPositions(program, draft);
  AddLines(program, draft);
  AddTree(program, draft);
  AddPlay(program, draft);
  AddExplore(program, draft);
  AddMatch(program, draft);
  AddCheck(program, draft);
  AddSweep(program, draft);
}

}  // namespace zermelo::client
