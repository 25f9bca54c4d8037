#include "core/query/solve.h"

#include <fmt/core.h>

namespace zermelo {
namespace {

const char* Announce(Winner winner) {
  if (winner == Winner::kDraw) return "it is a draw";
  return winner == Winner::kFirst ? "the first player wins" : "the second player wins";
}

}  // namespace

Evaluation Evaluate(Study& study) {
  Walk& walk = study.Rewind();
  study.budget().progress().SetPhase("solving");
  Evaluation evaluation = {.verdict = walk.JudgeAloud()};
  if (!walk.Ending()) {
    walk.Advance(walk.BestMove());
    evaluation.best_move = walk.labels().back();
  }
  return evaluation;
}

Solution Solve(Study& study, const SolveOptions& options) {
  Walk& walk = study.Rewind();
  study.budget().progress().SetPhase("solving");
  const Verdict verdict = walk.JudgeAloud();

  study.budget().progress().SetPhase("following best play");
  study.budget().Require(
      study.bench().game().LeastSizeFrom(walk.position()).plies * Walk::kBytesPerPly,
      fmt::format("{}, but the line of best play", Announce(verdict.winner)));
  const bool may_repeat = verdict.winner == Winner::kDraw && !verdict.score;
  while (!walk.Ending() && (!may_repeat || walk.occurrences() == 1)) walk.Advance(walk.BestMove());
  return {verdict, walk.LineFromRoot(options.steps)};
}

}  // namespace zermelo
