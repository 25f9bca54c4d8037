#include "core/games/can_i_win/kernel_plan.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace zermelo::can_i_win {

// With this many large numbers, most layers fill the lanes.
constexpr int kUsefulLargeNumbers = 8;

KernelPlan::KernelPlan(std::vector<int> numbers, int64_t needed, const KernelOptions& options,
                       size_t most_blocks, Budget& budget)
    : numbers_(std::move(numbers)),
      needed_(needed),
      small_count_(std::clamp<int>(static_cast<int>(numbers_.size()) - kUsefulLargeNumbers,
                                   6 + std::countr_zero(kLeastBlockWords),
                                   options.most_small_numbers)),
      order_(budget) {
  if (ListBlocks(most_blocks, budget)) {
    ScheduleBatches(options.batch_blocks);
  } else {
    order_ = Array<uint64_t>(budget);
  }
}

std::optional<size_t> KernelPlan::Find(uint64_t name) const {
  const size_t used = std::popcount(name);
  if (used >= layers_.size()) return std::nullopt;
  const uint64_t* end = order_.begin() + layers_[used].end;
  const uint64_t* found = std::lower_bound(order_.begin() + layers_[used].begin, end, name);
  if (found == end || *found != name) return std::nullopt;
  return found - order_.begin();
}

int64_t KernelPlan::NeededIn(uint64_t name) const {
  int64_t needed = needed_;
  for (; name != 0; name &= name - 1) needed -= large()[std::countr_zero(name)];
  return needed;
}

int KernelPlan::LargestFreeIn(uint64_t name) const {
  const uint64_t free = ~name & ((uint64_t{1} << large().size()) - 1);
  return free == 0 ? 0 : large()[std::bit_width(free) - 1];
}

// Lists the layers from the empty set up, each descending, and then turns the whole list round.
bool KernelPlan::ListBlocks(size_t most_blocks, Budget& budget) {
  order_.push_back(0);
  for (Batch layer = {0, 1}; layer.begin < layer.end; layer = {layer.end, order_.size()}) {
    layers_.push_back(layer);
    for (size_t i = layer.begin; i < layer.end; ++i) {
      budget.Poll();
      // Adding only numbers below the lowest used makes each name once, and in descending order.
      const int lowest = std::min(std::countr_zero(order_[i]), static_cast<int>(large().size()));
      for (int added = lowest - 1; added >= 0; --added) {
        const uint64_t name = order_[i] | uint64_t{1} << added;
        if (NeededIn(name) > LargestFreeIn(name)) order_.push_back(name);
      }
      if (order_.size() > most_blocks) return false;
    }
  }
  std::ranges::reverse(order_);
  for (Batch& layer : layers_) layer = {order_.size() - layer.end, order_.size() - layer.begin};
  return true;
}

void KernelPlan::ScheduleBatches(size_t batch_blocks) {
  size_t oldest = 0;  // The first block that is still needed.
  for (size_t used = layers_.size(); used-- > 0;) {
    const Batch layer = layers_[used];
    for (size_t begin = layer.begin; begin < layer.end; begin += batch_blocks) {
      while (oldest < layer.begin && order_[oldest] < order_[begin]) ++oldest;
      batches_.push_back({begin, std::min(begin + batch_blocks, layer.end), oldest});
      ring_blocks_ = std::max(ring_blocks_, batches_.back().end - oldest);
    }
    oldest = layer.begin;
  }
}

}  // namespace zermelo::can_i_win
