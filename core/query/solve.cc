#include "core/query/solve.h"

#include <fmt/core.h>

namespace zermelo {
namespace {

const char* Announce(Winner winner) {
  if (winner == Winner::kDraw) return "it is a draw";
  return winner == Winner::kFirst ? "the first player wins" : "the second player wins";
}

Evaluation FindEvaluation(QueryContext& context) {
  Walk& walk = context.Rewind();
  context.budget().progress().SetPhase("solving");
  Evaluation evaluation = {.verdict = walk.JudgeAndReport()};
  if (!walk.Ending()) {
    walk.Advance(walk.BestMove());
    evaluation.best_move = walk.labels().back();
  }
  return evaluation;
}

Solution FindSolution(QueryContext& context, const SolveOptions& options) {
  Walk& walk = context.Rewind();
  context.budget().progress().SetPhase("solving");
  const Verdict verdict = walk.JudgeAndReport();

  context.budget().progress().SetPhase("following best play");
  const char* news = Announce(verdict.winner);
  constexpr const char* kAdvice = "`analyze` gives the verdict and the best moves without it";
  try {
    context.budget().Require(
        context.instance().game().LeastSizeFrom(walk.position()).plies * Walk::kBytesPerPly,
        "the line of best play");
  } catch (const Error& error) {
    throw Error(error.reason(), fmt::format("{}; {}\n{}", news, error.what(), kAdvice));
  }
  const bool may_repeat = verdict.winner == Winner::kDraw || verdict.score;
  try {
    if (options.first_move) walk.Advance(*options.first_move);
    while (!walk.Ending() && (!may_repeat || walk.occurrences() == 1)) {
      walk.Advance(walk.BestMove());
    }
    return {verdict, walk.LineFromRoot(options.steps)};
  } catch (const Error& error) {
    if (error.reason() != Reason::kOutOfMemory) throw;
    throw Error(error.reason(),
                fmt::format("{}, but the memory budget ran out on the line of best play\n{}", news,
                            kAdvice));
  }
}

}  // namespace

Evaluation Evaluate(QueryContext& context) {
  return context.Checked([&] { return FindEvaluation(context); });
}

Solution Solve(QueryContext& context, const SolveOptions& options) {
  return context.Checked(
      [&] { return MindingCycles([&] { return FindSolution(context, options); }); });
}

}  // namespace zermelo
