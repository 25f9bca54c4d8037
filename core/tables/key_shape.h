#pragma once

#include <cstddef>

namespace zermelo {

// What all the keys of a game have in common.
struct KeyShape {
  size_t words = 0;       // 0 if it varies.
  size_t last_bits = 64;  // The bits above these in the last word are 0.
  bool has_turn = true;   // Otherwise the lowest bit is 0.
};

}  // namespace zermelo
