#pragma once

#include <chrono>
#include <cstdint>

namespace zermelo {

// When a search is worth more effort. Tests lower these, to reach every path with small games.
struct SearchTuning {
  // Other threads join a search that has run this long.
  std::chrono::microseconds alone_for{5000};
  // And they share a list of positions that will take this long to expand.
  std::chrono::microseconds worth_sharing{400};
  // After this many positions, it tries whether the moves are better taken last first.
  uint64_t positions_in_given_order = 400'000;
};

}  // namespace zermelo
