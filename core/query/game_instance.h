#pragma once

#include <array>
#include <memory>
#include <string>

#include "core/engines/fill/row_reader.h"
#include "core/engines/grundy/grundy.h"
#include "core/game/definition.h"
#include "core/query/setup.h"
#include "core/query/symmetry/checked_game.h"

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

  // These are made on first use.
  Solver& solver(Goal goal);
  // The game must have Traits::last_move_wins.
  GrundyTable& grundy();

  // A hint, which may make it fill an array where it would have searched.
  void Expect(ExpectedStarts starts);
  // Null unless an array suits the starts that are expected. `base` is one of them, and `fields` are
  // the indexes of int fields. It must not outlive this, nor a call of DropCanonical.
  std::unique_ptr<RowReader> NewRowReader(Measure measure, PositionView base,
                                          std::span<const size_t> fields);

  // Null unless the game has a `canonical` that is in use and not taken on trust.
  SymmetryCheck* symmetry_check() const {
    return checked_ != nullptr ? checked_->check() : nullptr;
  }
  // Forgets all that was learnt, and goes on without `canonical`. REQUIRES: symmetry_check().
  void DropCanonical(std::string failure);
  // Why that was done, or empty.
  const std::string& symmetry_failure() const { return symmetry_failure_; }

 private:
  std::shared_ptr<const Definition> definition_;
  Budget& budget_;
  std::unique_ptr<const Game> game_;
  const Game* rules_;               // Inside game_.
  CheckedGame* checked_ = nullptr;  // Likewise.
  std::string symmetry_failure_;
  Traits traits_;
  std::unique_ptr<Referee> referee_;
  std::array<std::unique_ptr<Solver>, 2> solvers_;
  std::unique_ptr<GrundyTable> grundy_;
};

}  // namespace zermelo
