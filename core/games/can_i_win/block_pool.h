#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "core/base/array.h"
#include "core/base/work_file.h"

namespace zermelo::can_i_win {

// Holds the kernel's blocks, by their places in its order. They are dropped in the order in which
// they were added. A block is in memory if there is room when it is added, and otherwise in a
// scratch file.
class BlockPool {
 public:
  // It never holds more than `most` blocks, of which `in_memory` fit there.
  BlockPool(size_t most, size_t in_memory, size_t block_words, Budget& budget);

  // Drops the blocks before `first`, and adds those up to `end`.
  void Slide(size_t first, size_t end);

  // The rest is thread-safe. This is null for a block that is on disk.
  uint64_t* InMemory(size_t place) {
    const size_t slot = slots_[place % slots_.size()];
    return slot < in_memory_ ? &words_[slot * block_words_] : nullptr;
  }
  // These two are for one that is.
  void Read(size_t place, uint64_t* block) const;
  void Write(size_t place, const uint64_t* block) const;

 private:
  uint64_t OffsetOf(size_t place) const {
    return (slots_[place % slots_.size()] - in_memory_) * block_words_ * 8;
  }

  size_t in_memory_;
  size_t block_words_;
  Array<uint64_t> words_;
  std::optional<WorkFile> file_;
  Array<size_t> slots_;  // Of each block that is held. Those on disk follow those in memory.
  Array<size_t> free_in_memory_;
  Array<size_t> free_on_disk_;
  size_t first_ = 0;
  size_t end_ = 0;
};

}  // namespace zermelo::can_i_win
