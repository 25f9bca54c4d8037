#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "core/base/random.h"
#include "core/game/position.h"

namespace zermelo {

// A way of choosing moves in a match.
class Player {
 public:
  virtual ~Player() = default;

  // The index of a legal move at `position`, where the game is not over. `played` holds the labels
  // of the moves so far. All chance must come from `random`.
  virtual size_t Choose(PositionView position, std::span<const std::string> played,
                        Random& random) = 0;
};

}  // namespace zermelo
