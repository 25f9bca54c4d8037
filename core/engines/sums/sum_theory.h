#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "core/engines/sums/part_values.h"

namespace zermelo {

// What the parts of a sum are worth under one rule of play, and what follows for who wins it.
class SumTheory {
 public:
  virtual ~SumTheory() = default;

  // The values of a position's parts. Throws as PartValues::Of does.
  virtual Summands Of(PositionView sum) = 0;

  // Puts a sum in a standard form, of the same value. The rest take only such sums.
  virtual void Simplify(Summands& sum) = 0;

  // Whether the player with this turn wins, if that is plain at once. It must be if there is no
  // move.
  virtual std::optional<bool> Judge(const Summands& sum, int turn) = 0;
  // The same, by some work that is worth trying once before a search.
  virtual std::optional<bool> JudgeWithEffort(const Summands& /*sum*/, int /*turn*/) {
    return std::nullopt;
  }

  // Whether `holds` is true of what some move of the player leaves, not simplified. It may leave
  // out any that are no better than another.
  using MoveTest = absl::FunctionRef<bool(Summands)>;
  virtual bool AnyMove(const Summands& sum, int turn, MoveTest holds) = 0;

  // A guess at how good the sum is for the player who has left it. It is compared in order.
  using Promise = std::pair<double, double>;
  virtual Promise PromiseOf(const Summands& sum, int mover) = 0;

  // False if the two players have the same moves.
  virtual bool turn_matters() const = 0;
};

}  // namespace zermelo
