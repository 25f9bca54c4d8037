#pragma once

#include <chrono>
#include <cstdint>
#include <optional>

#include "core/engines/search/ordering.h"

namespace zermelo {

// When a search is worth more effort. Tests lower these, to reach every path with small games.
struct SearchTuning {
  // Other threads join a search that has run this long.
  std::chrono::microseconds alone_for{5000};
  // And they share a list of positions that will take this long to expand.
  std::chrono::microseconds worth_sharing{400};
  // After this many positions, it first chooses an order for the moves.
  uint64_t positions_in_given_order = 10'000;
  // Until then it follows this, if not the rules' order.
  std::optional<Ordering> first_ordering;
};

}  // namespace zermelo
