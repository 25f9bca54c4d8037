#pragma once

#include <array>
#include <memory>

#include "core/game/definition.h"
#include "core/query/setup.h"
#include "core/search/grundy.h"

namespace zermelo {

// The catalogue's game, or the rules given. Throws Error for an unknown name or bad rules.
std::shared_ptr<const Definition> LoadDefinition(const GameSource& source, Budget& budget);

// A game with its parameters bound, and everything learnt about it so far. Not thread-safe.
class Workbench {
 public:
  Workbench(std::shared_ptr<const Definition> definition, const NamedData& parameters,
            Budget& budget);

  const Outline& outline() const { return definition_->outline(); }
  const Game& game() const { return *game_; }
  const Traits& traits() const { return traits_; }
  Referee& referee() const { return *referee_; }
  Budget& budget() const { return budget_; }

  // These are made on first use.
  Solver& solver(Goal goal);
  // The game must have Traits::last_move_wins.
  GrundyTable& grundy();

 private:
  std::shared_ptr<const Definition> definition_;
  Budget& budget_;
  std::unique_ptr<const Game> game_;
  Traits traits_;
  std::unique_ptr<Referee> referee_;
  std::array<std::unique_ptr<Solver>, 2> solvers_;
  std::unique_ptr<GrundyTable> grundy_;
};

}  // namespace zermelo
