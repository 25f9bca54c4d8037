#include "server/answers/execute.h"

#include <array>
#include <chrono>
#include <utility>

#include "core/base/error.h"
#include "core/query/analyze.h"
#include "core/query/build_table.h"
#include "core/query/census.h"
#include "core/query/lines.h"
#include "core/query/look.h"
#include "core/query/match.h"
#include "core/query/piece_execution.h"
#include "core/query/query_context.h"
#include "core/query/solve.h"
#include "core/query/tree.h"
#include "proto/wire/selection.h"
#include "server/answers/convert.h"
#include "server/answers/failure.h"
#include "server/answers/positions.h"
#include "server/answers/sweep.h"
#include "server/answers/tables.h"

namespace zermelo::server {
namespace {

using wire::ValidUtf8;

v1::EvaluateResult Answer(const v1::EvaluateQuery& /*query*/, QueryContext& context) {
  const Evaluation evaluation = Evaluate(context);
  v1::EvaluateResult result;
  SetVerdict(evaluation.verdict, result);
  if (evaluation.best_move) result.set_best_move(ValidUtf8(*evaluation.best_move));
  return result;
}

v1::SolveResult Answer(const v1::SolveQuery& query, QueryContext& context) {
  const Solution solution = Solve(context, {.steps = query.steps()});
  v1::SolveResult result;
  SetVerdict(solution.verdict, result);
  SetLine(solution.line, result);
  return result;
}

v1::AnalyzeResult Answer(const v1::AnalyzeQuery& /*query*/, QueryContext& context,
                         PieceExecutor* executor) {
  const Analysis analysis = executor != nullptr ? Analyze(context, *executor) : Analyze(context);
  v1::AnalyzeResult result;
  SetVerdict(analysis.verdict, result);
  for (const AnalyzedMove& move : analysis.moves) {
    v1::AnalyzedMove& message = *result.add_moves();
    message.set_move(ValidUtf8(move.move));
    SetVerdict(move.verdict, message);
    if (move.reply) message.set_reply(ValidUtf8(*move.reply));
  }
  return result;
}

void SetTreeCounts(const TreeCounts& tree, v1::CensusResult& result) {
  result.set_nodes(tree.nodes.ToString());
  result.set_games(tree.games.ToString());
  result.set_first_wins(tree.first_wins.ToString());
  result.set_second_wins(tree.second_wins.ToString());
  result.set_draws(tree.draws.ToString());
  if (tree.first_best) result.set_first_best(tree.first_best->ToString());
  if (tree.second_best) result.set_second_best(tree.second_best->ToString());
}

v1::CensusResult Answer(const v1::CensusQuery& query, QueryContext& context) {
  CensusOptions options{.values = query.values()};
  if (query.has_depth()) options.depth = query.depth();
  const Census census = TakeCensus(context, options);
  v1::CensusResult result;
  result.set_positions(census.positions);
  if (census.endings) result.set_endings(*census.endings);
  if (census.cyclic) result.set_cyclic(*census.cyclic);
  result.mutable_by_ply()->Add(census.by_ply.begin(), census.by_ply.end());
  if (census.tree) SetTreeCounts(*census.tree, result);
  if (census.values) {
    result.set_won(census.values->won);
    result.set_lost(census.values->lost);
    result.set_drawn(census.values->drawn);
  }
  return result;
}

v1::LinesResult Answer(const v1::LinesQuery& query, QueryContext& context, RowSink emit) {
  LinesOptions options{.best = query.best()};
  if (query.has_limit()) options.limit = query.limit();
  const LinesSummary summary = ListLines(context, options, [&](const PlayedGame& game) {
    v1::Row row;
    *row.mutable_game() = ToProto(game);
    emit(std::move(row));
  });
  v1::LinesResult result;
  result.set_count(summary.count);
  result.set_truncated(summary.truncated);
  return result;
}

template <typename Message>
void SetTally(const Tally& tally, Message& message) {
  message.set_games(tally.games);
  message.set_first_wins(tally.first_wins);
  message.set_second_wins(tally.second_wins);
  message.set_draws(tally.draws);
  message.set_unfinished(tally.unfinished);
}

v1::MatchResult Answer(const v1::MatchQuery& query, QueryContext& context) {
  MatchOptions options{
      .seed = query.seed(), .each_opening = query.each_opening(), .steps = query.steps()};
  if (!query.first().empty()) options.first = query.first();
  if (!query.second().empty()) options.second = query.second();
  if (query.has_games()) options.games = query.games();
  const Match match = PlayMatch(context, options);
  v1::MatchResult result;
  SetTally(match.tally, result);
  if (match.game) *result.mutable_game() = ToProto(*match.game);
  for (const Opening& opening : match.openings) {
    v1::Opening& message = *result.add_openings();
    message.set_move(ValidUtf8(opening.move));
    SetVerdict(opening.verdict, message);
    SetTally(opening.tally, message);
  }
  return result;
}

v1::LookResult Answer(const v1::LookQuery& /*query*/, QueryContext& context) {
  const View view = Look(context);
  v1::LookResult result;
  for (const std::string& move : view.moves) result.add_moves(ValidUtf8(move));
  if (view.outcome) result.set_winner(ToProto(view.outcome->winner));
  if (view.outcome && view.outcome->score) result.set_score(view.outcome->score->ToString());
  if (view.first_total) result.set_first_total(view.first_total->ToString());
  if (view.second_total) result.set_second_total(view.second_total->ToString());
  return result;
}

void SetNode(const TreeNode& node, v1::TreeNode& message) {
  constexpr std::array kKinds = {v1::NODE_KIND_INNER, v1::NODE_KIND_ENDING, v1::NODE_KIND_CUT,
                                 v1::NODE_KIND_REPEATS, v1::NODE_KIND_SHARED};
  message.set_depth(static_cast<uint32_t>(node.depth));
  if (node.parent) {
    message.set_parent(static_cast<uint32_t>(*node.parent));
    message.set_move(ValidUtf8(node.step.move));
    message.set_points(node.step.points.ToString());
  }
  message.set_position(ValidUtf8(node.step.position));
  message.set_turn(PlayerOf(node.turn));
  SetVerdict(node.verdict, message);
  message.set_best(node.best);
  message.set_main_line(node.main_line);
  message.set_kind(kKinds.at(static_cast<size_t>(node.kind)));
  if (node.same_as) message.set_same_as(static_cast<uint32_t>(*node.same_as));
}

v1::TreeResult Answer(const v1::TreeQuery& query, QueryContext& context) {
  TreeOptions options{.strategy = query.strategy(), .graph = query.graph()};
  if (query.has_depth()) options.depth = query.depth();
  if (query.has_most_nodes()) options.most_nodes = query.most_nodes();
  std::vector<TreeNode> nodes = BuildTree(context, options);
  v1::TreeResult result;
  SetVerdict(nodes.front().verdict, result);
  for (TreeNode& node : nodes) {
    context.budget().Poll();
    v1::TreeNode& message = *result.add_nodes();
    message.set_id(result.nodes_size() - 1);
    SetNode(TreeNode(std::move(node)), message);  // Freed at once, so that none is held twice.
  }
  return result;
}

// Any verb that is about one position.
v1::Result AnswerVerb(const v1::Query& query, Budget& budget, SolverCache& cache, RowSink emit,
                      PieceExecutor* executor = nullptr) {
  QueryContext context(FromProto(query), budget, &cache);
  v1::Result result;
  switch (query.verb_case()) {
    case v1::Query::kEvaluate:
      *result.mutable_evaluate() = Answer(query.evaluate(), context);
      break;
    case v1::Query::kSolve:
      *result.mutable_solve() = Answer(query.solve(), context);
      break;
    case v1::Query::kAnalyze:
      *result.mutable_analyze() = Answer(query.analyze(), context, executor);
      break;
    case v1::Query::kCensus:
      *result.mutable_census() = Answer(query.census(), context);
      break;
    case v1::Query::kLines:
      *result.mutable_lines() = Answer(query.lines(), context, emit);
      break;
    case v1::Query::kMatch:
      *result.mutable_match() = Answer(query.match(), context);
      break;
    case v1::Query::kLook:
      *result.mutable_look() = Answer(query.look(), context);
      break;
    case v1::Query::kTree:
      *result.mutable_tree() = Answer(query.tree(), context);
      break;
    case v1::Query::kBuildTable:
      *result.mutable_build_table() = AnswerBuildTable(query, context);
      break;
    default:
      throw Error(Reason::kBadRequest, "the query has no verb that this server knows");
  }
  *result.mutable_subject() = ToProto(context.subject());
  MemoryCharge(context.budget())
      .Add(result.SpaceUsedLong());  // The answer too must fit the budget.
  return result;
}

// Moves that are judged apart share no table, so an analysis is spread only if it is too large for
// this machine, or proves long while more workers are idle than it has threads here.
v1::Result AnswerAnalysis(const v1::Query& query, Budget& budget, SolverCache& cache, RowSink emit,
                          PieceExecutor& executor) {
  const bool may_pay = [&] {
    QueryContext context(FromProto(query), budget, &cache);
    return MovesAreIndependent(context);
  }();
  if (!may_pay) return AnswerVerb(query, budget, cache, emit);
  budget.progress().SetPhase("solving");
  std::optional<std::chrono::nanoseconds> patience;
  if (executor.CountIdleWorkers() > budget.threads()) patience = std::chrono::seconds(1);
  bool may_fit_here = false;
  try {
    Progress unseen(&budget.progress());
    Budget here(
        budget,
        {.time = patience, .cancel = budget.stopped(), .progress = patience ? &unseen : nullptr});
    return AnswerVerb(query, here, cache, emit);
  } catch (const Error& error) {
    if (!error.ran_out()) throw;
    may_fit_here = error.reason() != Reason::kOutOfMemory;
  }
  budget.Poll();
  try {
    return AnswerVerb(query, budget, cache, emit, &executor);
  } catch (...) {
    const bool workers_are_too_small =
        FailureOfCurrentException().reason == v1::ERROR_REASON_OUT_OF_MEMORY;
    if (!workers_are_too_small || !may_fit_here) throw;
  }
  return AnswerVerb(query, budget, cache, emit);
}

}  // namespace

v1::Result Execute(const v1::Query& query, Budget& budget, SolverCache& cache, RowSink emit,
                   const SweepCheckpointing& checkpointing, PieceExecutor* executor) {
  const auto start = std::chrono::steady_clock::now();
  Progress& progress = budget.progress();
  progress.CopyEngine(checkpointing.done.engine());
  if (checkpointing.done.native()) progress.NoteNative();
  const auto set_cost = [&](auto& message) {
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
    message.set_seconds(checkpointing.done.seconds() + spent.count());
    message.set_visited(checkpointing.done.visited() + progress.positions());
    message.set_engine(progress.engine_or_none());
    message.set_native(progress.native());
  };
  const auto pass_on = [&](v1::SweepCheckpoint checkpoint) {
    set_cost(checkpoint);
    if (checkpointing.on_checkpoint) checkpointing.on_checkpoint(std::move(checkpoint));
  };
  v1::Result result;
  if (query.has_sweep()) {
    result = AnswerSweep(query, budget, emit, checkpointing, pass_on, executor);
  } else if (query.has_positions()) {
    result = AnswerPositions(query, budget, emit);
  } else if (query.has_analyze() && executor != nullptr) {
    result = AnswerAnalysis(query, budget, cache, emit, *executor);
  } else {
    result = AnswerVerb(query, budget, cache, emit);
  }
  for (const std::string& warning : progress.warnings()) {
    result.mutable_subject()->add_notes(ValidUtf8(warning));
  }
  result.set_probable_primes(budget.probable_primes());
  set_cost(result);
  return result;
}

void CheckQuery(const v1::Query& query, Budget& budget, SolverCache& cache) {
  if (query.has_sweep()) {
    CheckSweep(query, budget);
  } else {
    const QueryContext context(FromProto(query), budget, &cache);
  }
  if (query.has_positions()) CheckPositions(query, budget);
  if (query.has_build_table()) RequireTableStore(budget);
}

bool GivesRows(const v1::Query& query) {
  return query.has_lines() || (query.has_sweep() && wire::AsksForRows(query.sweep())) ||
         (query.has_positions() && wire::AsksForRows(query.positions()));
}

std::string SharingKey(const v1::Query& query) {
  if (GivesRows(query)) return "";
  if (!query.has_budget()) return query.SerializeAsString();
  v1::Query timeless = query;
  timeless.mutable_budget()->clear_time_limit();
  if (timeless.budget().ByteSizeLong() == 0) timeless.clear_budget();
  return timeless.SerializeAsString();
}

}  // namespace zermelo::server
