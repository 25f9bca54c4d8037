#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/game/definition.h"
#include "core/game/forwarding_game.h"
#include "core/query/symmetry/check.h"

namespace zermelo {

// A game whose `canonical` is not taken on trust. Its referees report the engines' work to a
// SymmetryCheck, so any of their calls may throw Asymmetry.
class CheckedGame final : public ForwardingGame {
 public:
  // For a sum, `rules` is the game of one part. `fields` and `budget` must outlive this.
  CheckedGame(std::unique_ptr<const Game> file, std::span<const Variable> fields, Budget& budget)
      : ForwardingGame(std::move(file)),
        check_(std::make_unique<SymmetryCheck>(rules(), fields, budget)) {}

  // Null once `canonical` has been dropped.
  SymmetryCheck* check() const { return check_.get(); }
  // From now on it has no symmetry. REQUIRES: none of its referees is left.
  void DropCanonical() { check_.reset(); }

  Traits traits() const override;
  std::unique_ptr<Referee> NewReferee(Budget& budget) const override;

  void OnMerged(uint64_t count, PositionView last) const override;

 private:
  std::unique_ptr<SymmetryCheck> check_;
};

}  // namespace zermelo
