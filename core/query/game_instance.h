#pragma once

#include <memory>
#include <string>

#include <array>
#include "core/engines/plan/plan.h"
#include "core/game/definition.h"
#include "core/query/setup.h"
#include "core/query/symmetry/checked_game.h"
#include "core/query/tables/game_tables.h"

namespace zermelo {

// The catalogue's game, or the rules given. Throws Error for an unknown name or bad rules.
std::shared_ptr<const Definition> LoadDefinition(const GameSource& source, Budget& budget);

// A game with its parameters bound, and everything learnt about it so far. Not thread-safe.
class GameInstance {
 public:
  GameInstance(std::shared_ptr<const Definition> definition, const NamedData& parameters,
               Budget& budget);

  const Outline& outline() const { return definition_->outline(); }
  const Game& game() const { return *game_; }
  // What the definition bound: for a sum, the game of one part.
  const Game& rules() const { return *rules_; }
  const Traits& traits() const { return traits_; }
  Referee& referee() const { return *referee_; }
  Budget& budget() const { return budget_; }

  // ForgetValues and DropCanonical make these anew.
  Plan& plan() { return *plan_; }
  GameTables& tables() { return *tables_; }
  // For a new question. If a table knows `canonical` to be no symmetry, that is dropped.
  void RefreshTables();
  // The tables, and then the plan.
  Solver& solver(Goal goal);
  GrundyTable& grundy() { return plan_->grundy(); }

  // Frees all that the plan has learnt.
  void ForgetValues();

  // Null unless the game has a `canonical` that is in use and not taken on trust.
  SymmetryCheck* symmetry_check() const {
    return checked_ != nullptr ? checked_->check() : nullptr;
  }
  // Forgets all that was learnt, and goes on without `canonical`. REQUIRES: symmetry_check().
  void DropCanonical(std::string failure);
  // Why that was done, or empty.
  const std::string& symmetry_failure() const { return symmetry_failure_; }

 private:
  void MakeSolvers();

  std::shared_ptr<const Definition> definition_;
  Budget& budget_;
  std::unique_ptr<const Game> game_;
  const Game* rules_;               // Inside game_.
  CheckedGame* checked_ = nullptr;  // Likewise.
  std::string symmetry_failure_;
  Traits traits_;
  std::unique_ptr<Referee> referee_;
  std::unique_ptr<Plan> plan_;
  std::unique_ptr<GameTables> tables_;
  std::array<std::unique_ptr<Solver>, 2> table_solvers_;  // For each goal.
};

}  // namespace zermelo
