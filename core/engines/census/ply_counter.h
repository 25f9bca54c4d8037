#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/engines/census/integer_array.h"
#include "core/engines/census/state_space.h"

namespace zermelo {

// Counts the positions of each ply, by passing the set of plies at which each can be reached on to
// those that it leads to. Position 0 is the root.
class PlyCounter {
 public:
  PlyCounter(size_t positions, Budget& budget);

  // Takes positions in topological order.
  void Follow(const Edges& edges);
  // Once all have been.
  std::vector<uint64_t> ByPly() const;

 private:
  // Bit i stands for ply first + i, and bit 0 is set. If no bit is, the set is empty where `first`
  // is 0, and is otherwise wide_[first - 1].
  struct NarrowSet {
    uint32_t first;
    uint32_t bits;
  };
  // Bit i stands for ply 64 * first_word + i.
  struct WideSet {
    size_t first_word;
    ChargedVector<uint64_t> words;
  };

  void FollowWide(const Edges& edges, size_t i, WideSet plies);
  void Tally(size_t first, std::span<const uint64_t> words);
  void Unite(NarrowSet& set, NarrowSet more);
  void Unite(NarrowSet& set, size_t first_word, std::span<const uint64_t> words);
  void UniteWidely(NarrowSet& set, NarrowSet more);

  Array<NarrowSet> sets_;
  Pool<WideSet> wide_;
  // By how much each ply's count exceeds that of two plies before. As players mostly take turns,
  // a position's plies mostly run in steps of two, and only the ends of a run change this.
  Array<int64_t> rises_;
};

// The counts of up to `depth` plies in any game that has been explored so far.
std::vector<uint64_t> CountPliesToDepth(StateSpace& space, uint64_t depth);

}  // namespace zermelo
