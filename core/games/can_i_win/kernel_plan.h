#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/base/array.h"
#include "core/games/can_i_win/block_solver.h"

namespace zermelo::can_i_win {

// The defaults are the tuned values. Tests shrink them to reach every path with small pools.
struct KernelOptions {
  InstructionSet instructions = BestInstructionSet();
  int most_small_numbers = 18;  // So that kLanes blocks fit in a core's own cache.
  size_t batch_blocks = 1024;   // Solved between two meetings of the threads.
  size_t kept_blocks = 1024;
  size_t most_blocks_in_memory = SIZE_MAX;  // The rest go on disk, as do those that do not fit.
};

// Which blocks the kernel solves, in what order, and how many it must hold at once.
//
// The free numbers are split into small ones, whose subsets are the bits of a block, and large
// ones, whose subsets name the blocks. A block is left out if the player to move can always win at
// once in it. The rest are taken in layers, by how many large numbers are used, from the most down
// to none. A block depends only on the layer before its own, and only on blocks with a higher name.
// So with each layer in ascending order, blocks stop being needed in the order in which they were
// made, and a ring of little more than one layer holds them.
class KernelPlan {
 public:
  static constexpr int kLeastNumbers = 10;
  static constexpr int kMostNumbers = 64;

  // A run of blocks, within one layer, that may be solved in any order.
  struct Batch {
    size_t begin;
    size_t end;
    size_t oldest = 0;  // The first block that it, or a later batch, still needs.
  };

  // Lists nothing, and is not feasible, if there are more than `most_blocks`.
  // `numbers` ascend, none reaches `needed` alone, and together they do.
  KernelPlan(std::vector<int> numbers, int64_t needed, const KernelOptions& options,
             size_t most_blocks, Budget& budget);

  bool is_feasible() const { return !order_.empty(); }

  std::span<const int> small() const { return std::span(numbers_).first(small_count_); }
  std::span<const int> large() const { return std::span(numbers_).subspan(small_count_); }
  size_t block_words() const { return size_t{1} << (small_count_ - 6); }

  // Each block's name, whose bit i says that large()[i] is used. The last is the empty set.
  std::span<const uint64_t> order() const { return order_; }
  std::span<const Batch> batches() const { return batches_; }
  size_t ring_blocks() const { return ring_blocks_; }

  // The place of a block in order(), unless it is left out.
  std::optional<size_t> Find(uint64_t name) const;

  // What is still needed in a block before any small number is used, and its largest free large
  // number, or 0.
  int64_t NeededIn(uint64_t name) const;
  int LargestFreeIn(uint64_t name) const;

 private:
  bool ListBlocks(size_t most_blocks, Budget& budget);
  void ScheduleBatches(size_t batch_blocks);

  std::vector<int> numbers_;
  int64_t needed_;
  int small_count_;
  Array<uint64_t> order_;
  std::vector<Batch> layers_;  // By how many large numbers are used.
  std::vector<Batch> batches_;
  size_t ring_blocks_ = 0;
};

}  // namespace zermelo::can_i_win
