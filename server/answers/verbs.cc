#include "server/answers/verbs.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "core/base/error.h"
#include "core/query/analyze.h"
#include "core/query/census.h"
#include "core/query/lines.h"
#include "core/query/look.h"
#include "core/query/match.h"
#include "core/query/solve.h"
#include "core/query/tree.h"
#include "core/query/value.h"
#include "server/answers/convert.h"
#include "server/answers/legal_moves.h"
#include "server/answers/tables.h"

namespace zermelo::server {
namespace {

using wire::ValidUtf8;

v1::EvaluateResult AnswerEvaluate(const v1::Query& query, QueryContext& context) {
  const Evaluation evaluation = Evaluate(context);
  v1::EvaluateResult result;
  SetVerdict(evaluation.verdict, result);
  if (evaluation.best_move) {
    result.set_best_move(ValidUtf8(*evaluation.best_move));
    DescribeBestMove(query, context, evaluation.best_index, result);
  }
  return result;
}

v1::SolveResult Answer(const v1::SolveQuery& query, QueryContext& context, StateWriter& states) {
  return ToProto(Solve(context, {.steps = query.steps()}), states);
}

v1::ValueResult Answer(const v1::ValueQuery& query, QueryContext& context) {
  constexpr std::array kOutcomes = {v1::OUTCOME_LEFT, v1::OUTCOME_RIGHT, v1::OUTCOME_NEXT,
                                    v1::OUTCOME_PREVIOUS};
  const CombinatorialValue value = FindCombinatorialValue(context);
  const Thermograph& graph = value.thermograph;
  v1::ValueResult result;
  result.set_outcome(kOutcomes.at(static_cast<size_t>(value.outcome)));
  value.text ? result.set_value(*value.text)
             : context.budget().progress().AddWarning(
                   fmt::format("The canonical form is left out: {}.", kValueIsTooLong));
  result.set_mean(graph.mean().get_str());
  result.set_temperature(graph.temperature.get_str());
  result.set_left_stop(graph.walls[kLeft][0].value.get_str());
  result.set_right_stop(graph.walls[kRight][0].value.get_str());
  for (int side = 0; side < 2 && query.thermograph(); ++side) {
    v1::Thermograph& walls = *result.mutable_thermograph();
    for (const Thermograph::Point& point : graph.walls.at(side)) {
      v1::ThermographPoint& corner =
          side == kLeft ? *walls.add_left_wall() : *walls.add_right_wall();
      corner.set_temperature(point.temperature.get_str());
      corner.set_value(point.value.get_str());
    }
  }
  return result;
}

v1::AnalyzeResult Answer(const v1::AnalyzeQuery& query, QueryContext& context,
                         PieceExecutor* executor) {
  const Analysis analysis = executor != nullptr ? Analyze(context, *executor)
                                                : Analyze(context, !query.without_replies());
  v1::AnalyzeResult result;
  SetVerdict(analysis.verdict, result);
  for (const AnalyzedMove& move : analysis.moves) {
    v1::AnalyzedMove& message = *result.add_moves();
    message.set_move(ValidUtf8(move.move));
    SetVerdict(move.verdict, message);
    if (move.reply && !query.without_replies()) message.set_reply(ValidUtf8(*move.reply));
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
  if (census.unfollowed > 0) {
    result.set_unfollowed(census.unfollowed);
    if (census.values) result.set_unknown(census.positions - census.values->total());
  }
  return result;
}

v1::LinesResult Answer(const v1::LinesQuery& query, QueryContext& context,
                       const StateWriter& states, RowSink emit, bool& met_unknown) {
  LinesOptions options{.best = query.best()};
  if (query.has_limit()) options.limit = query.limit();
  const LinesSummary summary = ListLines(context, options, [&](const PlayedGame& game) {
    v1::Row row;
    StateWriter of_row = states;  // Each has the whole limit to itself.
    *row.mutable_game() = ToProto(game, of_row);
    emit(std::move(row));
  });
  met_unknown = summary.has_unknown;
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

v1::MatchResult Answer(const v1::MatchQuery& query, QueryContext& context, StateWriter& states,
                       bool& met_unknown) {
  MatchOptions options{
      .seed = query.seed(), .each_opening = query.each_opening(), .steps = query.steps()};
  if (!query.first().empty()) options.first = query.first();
  if (!query.second().empty()) options.second = query.second();
  if (query.has_games()) options.games = query.games();
  const Match match = PlayMatch(context, options);
  met_unknown = match.has_unknown;
  v1::MatchResult result;
  SetTally(match.tally, result);
  if (match.game) *result.mutable_game() = ToProto(*match.game, states);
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
  if (view.is_unknown) result.set_unknown(true);
  if (view.first_total) result.set_first_total(view.first_total->ToString());
  if (view.second_total) result.set_second_total(view.second_total->ToString());
  return result;
}

void SetNode(const TreeNode& node, StateWriter& states, v1::TreeNode& message) {
  constexpr std::array kKinds = {v1::NODE_KIND_INNER,  v1::NODE_KIND_ENDING,
                                 v1::NODE_KIND_CUT,    v1::NODE_KIND_REPEATS,
                                 v1::NODE_KIND_SHARED, v1::NODE_KIND_UNKNOWN};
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
  if (node.best_child) message.set_best_child(static_cast<uint32_t>(*node.best_child));
  if (node.symmetric_to) message.set_symmetric_to(static_cast<uint32_t>(*node.symmetric_to));
  states.Write(node.step.packed, [&] { return message.mutable_state(); });
}

v1::TreeResult Answer(const v1::TreeQuery& query, QueryContext& context, StateWriter& states) {
  TreeOptions options{.strategy = query.strategy(),
                      .graph = query.graph(),
                      .keeps_symmetric = query.keep_symmetric()};
  if (query.has_depth()) options.depth = query.depth();
  if (query.has_most_nodes()) options.most_nodes = query.most_nodes();
  std::vector<TreeNode> nodes = BuildTree(context, options);
  v1::TreeResult result;
  SetVerdict(nodes.front().verdict, result);
  for (TreeNode& node : nodes) {
    context.budget().Poll();
    v1::TreeNode& message = *result.add_nodes();
    message.set_id(result.nodes_size() - 1);
    SetNode(TreeNode(std::move(node)), states,
            message);  // Freed at once, so that none is held twice.
  }
  return result;
}

// But for `lines` and `match`, which need not give the games that did.
bool MetUnknown(const v1::Result& result) {
  return result.census().has_unfollowed() ||
         (result.has_analyze() && result.analyze().winner() == v1::WINNER_UNSPECIFIED) ||
         std::ranges::any_of(result.analyze().moves(), &v1::AnalyzedMove::unknown) ||
         std::ranges::any_of(result.tree().nodes(), &v1::TreeNode::unknown);
}

}  // namespace

v1::Result AnswerAboutPosition(const v1::Query& query, QueryContext& context, RowSink emit,
                               PieceExecutor* executor) {
  const bool are_many = query.has_lines() || query.has_tree();
  StateWriter states(context.instance(), query,
                     are_many ? StateWriter::Use::kMany : StateWriter::Use::kFew);
  bool met_unknown = false;
  v1::Result result;
  switch (query.verb_case()) {
    case v1::Query::kEvaluate:
      *result.mutable_evaluate() = AnswerEvaluate(query, context);
      break;
    case v1::Query::kSolve:
      *result.mutable_solve() = Answer(query.solve(), context, states);
      break;
    case v1::Query::kAnalyze:
      *result.mutable_analyze() = Answer(query.analyze(), context, executor);
      break;
    case v1::Query::kCensus:
      *result.mutable_census() = Answer(query.census(), context);
      break;
    case v1::Query::kLines:
      *result.mutable_lines() = Answer(query.lines(), context, states, emit, met_unknown);
      break;
    case v1::Query::kMatch:
      *result.mutable_match() = Answer(query.match(), context, states, met_unknown);
      break;
    case v1::Query::kLook:
      *result.mutable_look() = Answer(query.look(), context);
      break;
    case v1::Query::kTree:
      *result.mutable_tree() = Answer(query.tree(), context, states);
      break;
    case v1::Query::kValue:
      *result.mutable_value() = Answer(query.value(), context);
      break;
    case v1::Query::kBuildTable:
      *result.mutable_build_table() = AnswerBuildTable(query, context);
      break;
    default:
      throw Error(Reason::kBadRequest, "the query has no verb that this server knows");
  }
  if (met_unknown || MetUnknown(result)) result.set_met_unknown(true);
  *result.mutable_subject() = SubjectOf(context, query);
  MemoryCharge(context.budget())
      .Add(result.SpaceUsedLong());  // The answer too must fit the budget.
  return result;
}

}  // namespace zermelo::server
