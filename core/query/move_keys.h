#pragma once

#include <memory>
#include <vector>

#include "core/query/game_instance.h"
#include "core/query/verdict.h"

namespace zermelo {

// Tells which moves are alike. It takes no part in the check of `canonical`, so it never throws
// Asymmetry.
class MoveKeys {
 public:
  explicit MoveKeys(const GameInstance& instance);

  // Equal for moves that win the same points, and lead to positions that `canonical` makes equal.
  Position KeyOf(const Step& move);

 private:
  std::unique_ptr<Referee> referee_;  // Of one part. Null if there is no `canonical` in use.
  bool is_sum_;
  std::vector<Position> parts_;
};

}  // namespace zermelo
