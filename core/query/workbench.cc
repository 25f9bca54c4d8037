#include "core/query/workbench.h"

#include <utility>

#include "core/game/sum.h"
#include "core/games/catalogue.h"
#include "core/rules/rules.h"
#include "core/search/engines.h"

namespace zermelo {
namespace {

std::unique_ptr<const Game> Whole(std::unique_ptr<const Game> game) {
  return game->traits().splits ? SumOfParts(std::move(game)) : std::move(game);
}

}  // namespace

std::shared_ptr<const Definition> LoadDefinition(const GameSource& source, Budget& budget) {
  return source.rules ? ReadRules(source.name, *source.rules, budget) : FindGame(source.name);
}

Workbench::Workbench(std::shared_ptr<const Definition> definition, const NamedData& parameters,
                     Budget& budget)
    : definition_(std::move(definition)),
      budget_(budget),
      game_(Whole(definition_->Bind(parameters, budget))),
      traits_(game_->traits()),
      referee_(game_->NewReferee(budget)) {}

Solver& Workbench::solver(Goal goal) {
  std::unique_ptr<Solver>& solver = solvers_.at(goal == Goal::kValue || traits_.scored ? 0 : 1);
  if (solver == nullptr) solver = ChooseSolver(*game_, goal, budget_);
  return *solver;
}

GrundyTable& Workbench::grundy() {
  if (grundy_ == nullptr) grundy_ = std::make_unique<GrundyTable>(*game_, budget_);
  return *grundy_;
}

}  // namespace zermelo
