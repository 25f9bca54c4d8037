#include "client/arguments/command.h"

#include <fmt/format.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <functional>
#include <limits>
#include <optional>

#include "absl/strings/match.h"
#include "client/arguments/suggest.h"
#include "client/arguments/values.h"
#include "client/error.h"
#include "client/tree/graphviz.h"

namespace zermelo::client {
namespace {

constexpr uint32_t kDefaultSteps = 100;

// Declares the verbs and their options, each of which writes straight into the Command.
class Parser {
 public:
  Parser() {
    app_.set_version_flag("--version", "zermelo " ZERMELO_VERSION);
    app_.allow_extras();
    app_.require_subcommand(0, 1);
    app_.get_formatter()->label("SUBCOMMAND", "VERB");
    app_.footer(
        "Examples:\n"
        "  zermelo solve binary-primes\n"
        "  zermelo analyze can-i-win pool=10 target=40 --after 3\n"
        "  zermelo sweep kayles n=0..100 --print grundy\n"
        "  zermelo solve my.game\n"
        "`zermelo VERB --help` lists a verb's options.");
    AddClientOptions(app_);
    AddGames();
    AddSolve();
    AddQuery("analyze", "The verdict after every legal move", &v1::Query::mutable_analyze);
    AddCensus();
    AddLines();
    AddTree();
    AddPlay();
    AddMatch();
    AddCheck();
    AddSweep();
    AddVerb("health", "Checks that a server is serving", Command::Action::kHealth);
  }

  Command Parse(std::vector<std::string> arguments) && {
    std::ranges::reverse(arguments);  // CLI11 takes them from the back.
    try {
      app_.parse(arguments);
    } catch (const CLI::CallForHelp&) {
      return {.action = Command::Action::kHelp, .help = app_.help()};
    } catch (const CLI::CallForVersion& version) {
      return {.action = Command::Action::kHelp, .help = fmt::format("{}\n", version.what())};
    } catch (const CLI::ParseError& error) {
      RefuseUnknownWords();  // They are the likelier cause.
      throw Error(Exit::kBadInput, error.what());
    }
    RefuseUnknownWords();
    if (app_.get_subcommands().empty())
      throw Error(Exit::kBadInput, "name a verb\n\n" + app_.help());
    if (game_) *query().mutable_game() = ReadGame(*game_);
    for (const std::string& word : settings_) *query().add_settings() = ParseSetting(word);
    const uint32_t steps = steps_.value_or(command_.json ? 0 : kDefaultSteps);
    if (query().has_solve()) query().mutable_solve()->set_steps(steps);
    if (query().has_match()) query().mutable_match()->set_steps(steps);
    if (wants_source_) command_.action = Command::Action::kSource;
    if (wants_source_ && !game_) throw Error(Exit::kBadInput, "--source needs the name of a game");
    if (query().has_sweep()) SettleSweep();
    SettleFormat();
    return std::move(command_);
  }

 private:
  v1::Query& query() { return command_.query; }
  v1::SweepQuery& sweep() { return *query().mutable_sweep(); }

  void AddGames() {
    CLI::App& verb = AddVerb("games", "The catalogue, or one game's rules and parameters",
                             Command::Action::kGames);
    AddGameArguments(verb);
    verb.add_flag("--source", wants_source_, "Print the game's rules file");
    AddBudget(verb);
  }

  void AddCheck() {
    CLI::App& verb = AddVerb("check", "Checks a rules file, and says how a position is stored",
                             Command::Action::kCheck);
    AddGameArguments(verb).required();
    AddBudget(verb);
  }

  void AddTree() {
    CLI::App& verb =
        AddQuery("tree", "The game tree, with best play marked", &v1::Query::mutable_tree);
    AddCount(verb, "--depth", "Stop after N plies",
             [this](uint64_t depth) { query().mutable_tree()->set_depth(depth); });
    verb.add_flag_callback(
        "--strategy", [this] { query().mutable_tree()->set_strategy(true); },
        "Keep one move for the winner and every reply for the loser");
    AddChoice(verb, "--format", "FORMAT", "text, dot, or svg through Graphviz", command_.format,
              {{"text", Format::kText}, {"dot", Format::kDot}, {"svg", Format::kSvg}});
  }

  void AddPlay() {
    CLI::App& verb = AddVerb("play", "A game against perfect play", Command::Action::kPlay);
    AddPosition(verb);
    AddChoice(verb, "--as", "SIDE", "first or second; by default, you move next", command_.side,
              {{"first", v1::PLAYER_FIRST}, {"second", v1::PLAYER_SECOND}});
  }

  void AddSweep() {
    CLI::App& verb = AddQuery("sweep", "A table over ranges, name=a..b, of parameters or fields",
                              &v1::Query::mutable_sweep);
    AddText(verb, "--where", "EXPR", "Keep the cells where this holds: 'winner == SECOND'",
            [this](const std::string& text) { sweep().set_where(text); });
    AddText(verb, "--print", "EXPR",
            "winner (the default), score, distance, grundy, wins, positions, games, seconds, "
            "visited, or any expression",
            [this](const std::string& text) { sweep().set_print(text); });
    AddText(verb, "--sum", "EXPR", "Print only the sum of this over the cells",
            [this](const std::string& text) { sweep().set_sum(text); });
    verb.add_flag_callback(
        "--count", [this] { sweep().set_count(true); }, "Print only how many cells there are");
    AddText(verb, "--cell-timeout", "TIME", "Leave a cell unknown after this long, and go on",
            [this](const std::string& text) {
              *sweep().mutable_cell_time_limit() = ParseTime("--cell-timeout", text);
            });
    AddChoice(verb, "--format", "FORMAT", "table, map, csv, or bfile for the OEIS", command_.format,
              {{"table", Format::kTable},
               {"map", Format::kMap},
               {"csv", Format::kCsv},
               {"bfile", Format::kBfile}});
    verb.add_option("--plot", command_.plot, "Also draw a chart of one range or a map of two")
        ->type_name("FILE.svg");
  }

  void SettleSweep() {
    command_.summary_only = sweep().count() || !sweep().sum().empty();
    if (command_.plot.empty()) return;
    if (!absl::EndsWithIgnoreCase(command_.plot, ".svg")) {
      throw Error(Exit::kBadInput, "--plot draws SVG, so give it a file whose name ends in .svg");
    }
    if (!sweep().sum().empty()) {
      throw Error(Exit::kBadInput, "--sum gives no cells for --plot to draw; use --print");
    }
    sweep().set_count(false);  // The plot needs the cells.
  }

  void SettleFormat() {
    if (command_.json && command_.format != Format::kAuto) {
      throw Error(Exit::kBadInput, "--json and --format ask for different things; give one");
    }
    if (command_.format == Format::kSvg) query().mutable_tree()->set_most_nodes(kMostPictureNodes);
  }

  void AddSolve() {
    AddSteps(AddQuery("solve", "Who wins, and a line of best play", &v1::Query::mutable_solve));
  }

  void AddCensus() {
    CLI::App& verb =
        AddQuery("census", "Counts of positions and complete games", &v1::Query::mutable_census);
    verb.add_flag_callback(
        "--values", [this] { query().mutable_census()->set_values(true); },
        "Also solve every position");
    AddCount(verb, "--depth", "Stop after N plies",
             [this](uint64_t depth) { query().mutable_census()->set_depth(depth); });
  }

  void AddLines() {
    CLI::App& verb =
        AddQuery("lines", "Every complete game with its outcome", &v1::Query::mutable_lines);
    AddCount(verb, "--limit", "Stop after N games",
             [this](uint64_t limit) { query().mutable_lines()->set_limit(limit); });
    verb.add_flag_callback(
        "--best", [this] { query().mutable_lines()->set_best(true); }, "Keep only best play");
  }

  void AddMatch() {
    CLI::App& verb = AddQuery("match", "Seeded games between players", &v1::Query::mutable_match);
    const std::string players = "perfect (the default), random, or one that the game offers";
    AddText(verb, "--first", "PLAYER", players,
            [this](const std::string& name) { query().mutable_match()->set_first(name); });
    AddText(verb, "--second", "PLAYER", players,
            [this](const std::string& name) { query().mutable_match()->set_second(name); });
    AddCount(verb, "--games", "How many games to play (default 1)",
             [this](uint64_t games) { query().mutable_match()->set_games(games); });
    AddCount(verb, "--seed", "The same seed plays the same games (default 0)",
             [this](uint64_t seed) { query().mutable_match()->set_seed(seed); });
    verb.add_flag_callback(
        "--each-opening", [this] { query().mutable_match()->set_each_opening(true); },
        "Play that many games after each first move");
    AddSteps(verb);
  }

  CLI::App& AddVerb(const std::string& name, const std::string& summary, Command::Action action) {
    CLI::App& verb = *app_.add_subcommand(name, summary)->group("Verbs")->footer("");
    verb.callback([this, action] { command_.action = action; });
    AddClientOptions(verb);
    return verb;
  }

  // `choose` is the member of Query that selects the verb.
  template <typename Choose>
  CLI::App& AddQuery(const std::string& name, const std::string& summary, Choose choose) {
    CLI::App& verb = AddVerb(name, summary, Command::Action::kQuery);
    verb.preparse_callback([this, choose](size_t) { (query().*choose)(); });
    AddPosition(verb);
    return verb;
  }

  void AddPosition(CLI::App& verb) {
    AddGameArguments(verb).required();
    AddText(verb, "--after", "M,M,...", "Start from the position that these moves reach",
            [this](const std::string& moves) {
              for (const std::string& move : SplitMoves(moves)) query().add_after(move);
            });
    verb.add_flag_callback(
        "--fastest", [this] { query().set_fastest(true); },
        "The winner hurries and the loser holds out");
    AddBudget(verb);
  }

  CLI::Option& AddGameArguments(CLI::App& verb) {
    CLI::Option* game =
        verb.add_option("GAME", game_, "A name from `zermelo games`, or the path of a rules file");
    verb.add_option("SETTING", settings_, "name=value: a parameter, or a field of the start")
        ->type_name("");
    return *game->type_name("");
  }

  void AddBudget(CLI::App& verb) {
    AddText(verb, "--timeout", "TIME", "Give up after this long: 500ms, 30s, 2m, 1h",
            [this](const std::string& text) {
              *query().mutable_budget()->mutable_time_limit() = ParseTime("--timeout", text);
            });
    AddText(verb, "--memory", "SIZE", "Use no more memory than this: 64M, 2G",
            [this](const std::string& text) {
              query().mutable_budget()->set_memory_bytes(ParseSize("--memory", text));
            });
    AddCount(verb, "--threads", "Use no more threads than this", [this](uint64_t threads) {
      if (threads == 0) throw Error(Exit::kBadInput, "--threads must be at least 1");
      query().mutable_budget()->set_threads(Saturate(threads));
    });
  }

  void AddSteps(CLI::App& verb) {
    AddCount(verb, "--steps", "Show the first N moves in detail (default 100; 0 with --json)",
             [this](uint64_t steps) { steps_ = Saturate(steps); });
  }

  // These are accepted on either side of the verb.
  void AddClientOptions(CLI::App& app) {
    app.add_option("--server", command_.server, "The server to ask; with none, a private one runs")
        ->type_name("ADDRESS");
    app.add_flag("--json", command_.json, "Write JSON Lines");
    AddChoice(app, "--progress", "WHEN", "auto (a bar on a terminal), always or never",
              command_.progress,
              {{"auto", ProgressMode::kAuto},
               {"always", ProgressMode::kAlways},
               {"never", ProgressMode::kNever}});
  }

  template <typename Choice>
  static void AddChoice(CLI::App& verb, const std::string& name, const std::string& type,
                        const std::string& help, Choice& chosen,
                        const std::vector<std::pair<std::string, Choice>>& choices) {
    AddText(verb, name, type, help, [name, choices, &chosen](const std::string& text) {
      std::vector<std::string> words;
      for (const auto& choice : choices) words.push_back(choice.first);
      chosen = choices[ParseChoice(name, text, words)].second;
    });
  }

  static void AddText(CLI::App& verb, const std::string& name, const std::string& type,
                      const std::string& help, const std::function<void(const std::string&)>& set) {
    const auto checked = [set](const std::string& text) { set(RequireUtf8(text)); };
    verb.add_option_function<std::string>(name, checked, help)->type_name(type);
  }

  // CLI11's own reading would take -1 for a huge number, and 010 for eight.
  static void AddCount(CLI::App& verb, const std::string& name, const std::string& help,
                       const std::function<void(uint64_t)>& set) {
    AddText(verb, name, "N", help,
            [name, set](const std::string& text) { set(ParseCount(name, text)); });
  }

  static uint32_t Saturate(uint64_t count) {
    return static_cast<uint32_t>(std::min<uint64_t>(count, std::numeric_limits<uint32_t>::max()));
  }

  void RefuseUnknownWords() const {
    std::vector<std::string> unknown = app_.remaining(true);
    std::erase(unknown, "--");
    if (unknown.empty()) return;
    const std::string word = unknown[0].substr(0, unknown[0].find('='));
    const CLI::App& verb = app_.get_subcommands().empty() ? app_ : *app_.get_subcommands()[0];
    std::vector<std::string> valid;
    if (word.starts_with('-')) {
      const CLI::App& owner = app_.remaining().empty() ? verb : app_;
      for (const CLI::Option* option : owner.get_options(&CLI::Option::nonpositional)) {
        valid.push_back(option->get_name());
      }
      throw Error(Exit::kBadInput, fmt::format("{} has no option '{}'; {}", owner.get_name(), word,
                                               Suggest(word, valid)));
    }
    if (app_.remaining().empty()) {
      throw Error(Exit::kBadInput,
                  fmt::format("{} does not take '{}'", verb.get_name(), unknown[0]));
    }
    for (const CLI::App* each : app_.get_subcommands({})) valid.push_back(each->get_name());
    throw Error(Exit::kBadInput,
                fmt::format("there is no verb '{}'; {}", word, Suggest(word, valid)));
  }

  CLI::App app_{"Solves two-player games exactly.", "zermelo"};
  Command command_{.server = ServerFromEnvironment()};
  std::optional<std::string> game_;
  std::vector<std::string> settings_;
  std::optional<uint32_t> steps_;
  bool wants_source_ = false;
};

}  // namespace

Command ParseCommand(std::vector<std::string> arguments) {
  return Parser().Parse(std::move(arguments));
}

}  // namespace zermelo::client
