#include "core/query/game_instance.h"

#include <utility>

#include "core/game/sum.h"
#include "core/games/catalogue.h"
#include "core/query/tables/table_solver.h"
#include "core/rules/rules.h"

namespace zermelo {

std::shared_ptr<const Definition> LoadDefinition(const GameSource& source, Budget& budget) {
  if (!source.rules) return FindGame(source.name, source.is_misere);
  return ReadRules(source.name, *source.rules, budget, {.is_misere = source.is_misere});
}

GameInstance::GameInstance(std::shared_ptr<const Definition> definition,
                           const NamedData& parameters, Budget& budget)
    : definition_(std::move(definition)),
      budget_(budget),
      game_(definition_->Bind(parameters, budget)),
      rules_(game_.get()) {
  game_ = WithTheory(*definition_, std::move(game_));
  if (outline().has_unproved_symmetry) {
    auto checked = std::make_unique<CheckedGame>(std::move(game_), outline().fields, budget);
    checked_ = checked.get();
    game_ = std::move(checked);
  }
  if (rules_->traits().splits) game_ = SumOfParts(std::move(game_));
  MakeSolvers();
}

void GameInstance::MakeSolvers() {
  traits_ = game_->traits();
  referee_ = game_->NewReferee(budget_);
  plan_ = std::make_unique<Plan>(*game_, budget_);
  tables_ = std::make_unique<GameTables>(*definition_, *game_, !symmetry_failure_.empty(), budget_);
  RefreshTables();
}

void GameInstance::RefreshTables() {
  tables_->Refresh();
  if (symmetry_check() != nullptr && !tables_->symmetry_failure().empty()) {
    DropCanonical(tables_->symmetry_failure());
  }
}

Solver& GameInstance::solver(Goal goal) {
  if (tables_->empty()) return plan_->solver(goal);
  std::unique_ptr<Solver>& solver = table_solvers_.at(static_cast<size_t>(goal));
  if (solver == nullptr) solver = NewTableSolver(*game_, goal, *tables_, *plan_, budget_);
  return *solver;
}

void GameInstance::ForgetValues() {
  table_solvers_ = {};
  plan_ = std::make_unique<Plan>(*game_, budget_);
}

void GameInstance::DropCanonical(std::string failure) {
  table_solvers_ = {};
  tables_.reset();
  plan_.reset();
  referee_.reset();
  checked_->DropCanonical();
  symmetry_failure_ = std::move(failure);
  MakeSolvers();
}

}  // namespace zermelo
