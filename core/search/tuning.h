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
  // A position is set aside this often, and a number of them decide the order of the moves.
  uint64_t positions_per_sample = 16384;
};

}  // namespace zermelo
