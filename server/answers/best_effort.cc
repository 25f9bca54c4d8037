#include "server/answers/best_effort.h"

#include <algorithm>
#include <string>
#include <vector>

#include "core/base/error.h"
#include "core/query/best_effort.h"
#include "core/query/solve.h"
#include "server/answers/convert.h"
#include "server/answers/legal_moves.h"
#include "server/answers/verbs.h"

namespace zermelo::server {
namespace {

void SetBestMove(const v1::Query& query, QueryContext& context, size_t index,
                 const std::string& label, v1::Result& result) {
  const std::string move = wire::ValidUtf8(label);
  if (query.has_solve()) result.mutable_solve()->set_best_move(move);
  if (query.has_analyze()) result.mutable_analyze()->set_best_move(move);
  if (!query.has_evaluate()) return;
  v1::EvaluateResult& evaluate = *result.mutable_evaluate();
  evaluate.set_best_move(move);
  evaluate.clear_points();
  evaluate.clear_position();
  evaluate.clear_state();
  DescribeBestMove(query, context, index, evaluate);
}

// All that an answer has before anything is proved.
v1::Result UnprovedAnswer(const v1::Query& query, QueryContext& context,
                          const std::vector<std::string>& labels) {
  v1::Result result;
  *result.mutable_subject() = SubjectOf(context, query);
  result.set_proved(false);
  if (!query.has_analyze()) return result;
  for (const std::string& label : labels)
    result.mutable_analyze()->add_moves()->set_move(wire::ValidUtf8(label));
  return result;
}

void SetKnownMoves(const std::vector<std::string>& labels, const Known& known,
                   v1::AnalyzeResult& result) {
  for (int index = 0; const std::string& label : labels) {
    v1::AnalyzedMove& move = *result.mutable_moves(index++);
    const auto found = std::ranges::find(known.moves, label, &Known::Move::label);
    found != known.moves.end() ? move.set_winner(WinnerOfSign(found->sign))
                               : move.set_unknown(true);
  }
}

// `move` keeps the value, but is not the fastest.
v1::Result ProvedAnswer(const v1::Query& query, QueryContext& context, std::optional<size_t> move) {
  if (move && (context.goal() == Goal::kFastest || context.instance().traits().scored)) {
    move = context.Checked([&] { return context.Rewind().BestMove(); });
  }
  v1::Result result;
  if (query.has_solve()) {
    StateWriter states(context.instance(), query);
    *result.mutable_solve() =
        ToProto(Solve(context, {.steps = query.solve().steps(), .first_move = move}), states);
    *result.mutable_subject() = SubjectOf(context, query);
  } else {
    result = AnswerAboutPosition(query, context, [](const v1::Row&) {});
  }
  if (move) SetBestMove(query, context, *move, context.Rewind().LabelOf(*move), result);
  result.set_proved(true);
  return result;
}

}  // namespace

void CheckBestEffort(const v1::Query& query) {
  if (!query.best_effort() || query.has_evaluate() || query.has_solve() || query.has_analyze())
    return;
  throw Error(Reason::kBadRequest,
              "best effort gives a move, so it is only for evaluate, solve and analyze");
}

v1::Result AnswerWithBestEffort(const v1::Query& query, Budget& budget, SolverCache& cache,
                                std::optional<std::chrono::steady_clock::time_point> deadline,
                                absl::FunctionRef<void(v1::Result)> offer) {
  CheckBestEffort(query);
  Budget clock(budget, {.cancel = budget.stopped()});
  try {
    QueryContext context(FromProto(query), clock, &cache);
    const std::vector<std::string> labels = context.Rewind().LegalMoves();
    v1::Result blank = UnprovedAnswer(query, context, labels);
    DescribeMoves(query, context, deadline, blank);
    const auto unproved = [&](const std::string& move) {
      const Known known = budget.progress().Read().known;
      v1::Result result = blank;
      if (const std::string text = known.Text(); !text.empty()) {
        result.mutable_subject()->add_notes(wire::ValidUtf8(text));
      }
      *result.mutable_known() = ToProto(known);
      SetBestMove(query, context, std::ranges::find(labels, move) - labels.begin(), move, result);
      if (query.has_solve()) result.mutable_solve()->add_line(wire::ValidUtf8(move));
      if (query.has_analyze()) SetKnownMoves(labels, known, *result.mutable_analyze());
      return result;
    };
    v1::Result proved;
    const auto answer = [&](std::optional<size_t> move) {
      proved = ProvedAnswer(query, context, move);
    };
    const auto offer_move = [&](const std::string& move) { offer(unproved(move)); };
    const std::optional<std::string> guess =
        AnswerOrGuess(context, clock, budget, {deadline, answer, offer_move});
    if (guess) return unproved(*guess);
    DescribeMoves(query, context, deadline, proved);
    return proved;
  } catch (const Error&) {
    budget.Poll();  // To the clock, the end of the question's time is a cancellation.
    throw;
  }
}

}  // namespace zermelo::server
