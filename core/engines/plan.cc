#include "core/engines/plan.h"

#include "core/engines/grundy/sum_solver.h"
#include "core/engines/outcome_solver.h"
#include "core/engines/search/score_solver.h"

namespace zermelo {

std::unique_ptr<Solver> ChooseSolver(const Game& game, Goal goal, Budget& budget) {
  std::unique_ptr<Solver> own = game.NewSolver(goal, budget);
  return own != nullptr ? std::move(own) : NewGeneralSolver(game, goal, budget);
}

std::unique_ptr<Solver> NewGeneralSolver(const Game& game, Goal goal, Budget& budget) {
  if (game.traits().scored) return NewScoreSolver(game, budget);
  if (game.part_game() != nullptr && goal == Goal::kValue) return NewSumSolver(game, budget);
  return NewOutcomeSolver(game, goal, budget);
}

}  // namespace zermelo
