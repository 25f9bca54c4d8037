#include "core/query/solve.h"

#include <fmt/core.h>

#include "core/game/sum.h"

namespace zermelo {
namespace {

// A heap is solved at once whatever its size, so its line is not waited for if that is sure to be
// longer.
constexpr double kMostPliesOfHeaps = 1e6;
constexpr size_t kPliesOfCutLine = 100;

const char* Announce(Winner winner) {
  if (winner == Winner::kDraw) return "it is a draw";
  return winner == Winner::kFirst ? "the first player wins" : "the second player wins";
}

Evaluation FindEvaluation(QueryContext& context) {
  Walk& walk = context.Rewind();
  context.budget().progress().SetPhase("solving");
  Evaluation evaluation = {.verdict = walk.JudgeAndReport()};
  if (!walk.Ending()) {
    evaluation.best_index = walk.BestMove();
    walk.Advance(evaluation.best_index);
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
  const Game& game = context.instance().game();
  const double least_plies = game.LeastSizeFrom(walk.position()).plies;
  const bool is_cut = least_plies > kMostPliesOfHeaps && RulesOfPart(game).heap_rules() != nullptr;
  try {
    if (!is_cut)
      context.budget().Require(least_plies * Walk::kBytesPerPly, "the line of best play");
  } catch (const Error& error) {
    throw Error(error.reason(), fmt::format("{}; {}\n{}", news, error.what(), kAdvice));
  }
  const bool may_repeat = verdict.winner == Winner::kDraw || verdict.score;
  try {
    if (options.first_move) walk.Advance(*options.first_move);
    while (!walk.Ending() && (!may_repeat || walk.occurrences() == 1)) {
      if (is_cut && walk.depth() == kPliesOfCutLine) break;
      walk.Advance(walk.BestMove());
    }
    Solution solution = {verdict, walk.LineFromRoot(options.steps), is_cut};
    if (is_cut) solution.line.repeats = false;
    return solution;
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
