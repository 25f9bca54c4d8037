// The parts of a MoveList that generated code fills in. This header includes nothing heavy.

#pragma once

#include <cstddef>
#include <cstdint>

namespace zermelo {

struct MoveEntry {
  size_t start;  // Among the list's words, of the target, which any points follow.
  uint32_t size;
  bool has_points;
  bool goes_again;
};

// The room after the last move.
struct MoveTail {
  MoveEntry* next_entry = nullptr;
  MoveEntry* entries_end = nullptr;
  uint64_t* words = nullptr;
  size_t next_word = 0;
  size_t words_end = 0;
};

}  // namespace zermelo
