// A subset is won if one of its moves leads to a subset that is lost. For each block in the order
// of the KernelPlan, the Seeder marks the immediate wins, and SolveBlocks adds the moves that take
// a large number, which lead to blocks of the layer before, and then those that take a small one,
// which stay inside the block. The Ring reuses a block's memory once nothing can need it.

#include "core/games/can_i_win/kernel.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>
#include <vector>

#include "core/base/parallel.h"
#include "core/games/can_i_win/rules.h"

namespace zermelo::can_i_win {
namespace {

// Below this many words, starting threads costs more than it saves.
constexpr size_t kLeastWordsForThreads = size_t{1} << 16;

// The sum of every subset of `numbers`.
std::vector<int> SubsetSums(std::span<const int> numbers) {
  std::vector<int> sums(size_t{1} << numbers.size());
  for (size_t subset = 1; subset < sums.size(); ++subset) {
    sums[subset] = sums[subset & (subset - 1)] + numbers[std::countr_zero(subset)];
  }
  return sums;
}

// Marks the subsets where the largest free number reaches the target. That includes those where the
// game is over: calling them wins is harmless, as a position that leads to one is itself marked.
class Seeder {
 public:
  explicit Seeder(const KernelPlan& plan)
      : plan_(plan),
        bit_sums_(SubsetSums(plan.small().first(6))),
        word_sums_(SubsetSums(plan.small().subspan(6))),
        at_least_(bit_sums_.back() + 2) {
    for (size_t bit = 0; bit < 64; ++bit) at_least_[bit_sums_[bit]] |= uint64_t{1} << bit;
    for (size_t sum = at_least_.size() - 1; sum-- > 0;) at_least_[sum] |= at_least_[sum + 1];
  }

  // Returns false, having written nothing, if there is no such subset.
  bool Seed(uint64_t name, uint64_t* block) const {
    const int largest = plan_.LargestFreeIn(name);
    if (largest == 0) {
      SeedWithoutLargeNumbers(plan_.NeededIn(name), block);
      return true;
    }
    const int64_t short_by = plan_.NeededIn(name) - largest;
    if (short_by > word_sums_.back() + bit_sums_.back()) return false;
    for (size_t word = 0; word < word_sums_.size(); ++word) {
      block[word] = AtLeast(short_by - word_sums_[word]);
    }
    return true;
  }

 private:
  uint64_t AtLeast(int64_t sum) const {
    return at_least_[std::clamp<int64_t>(sum, 0, std::ssize(at_least_) - 1)];
  }

  void SeedWithoutLargeNumbers(int64_t needed, uint64_t* block) const {
    const size_t last = word_sums_.size() - 1;
    for (size_t word = 0; word < last; ++word) {
      const int largest = plan_.small()[5 + std::bit_width(last - word)];
      block[word] = AtLeast(needed - largest - word_sums_[word]);
    }
    block[last] = uint64_t{1} << 63;  // With every number used, the target has been reached.
    for (size_t bit = 0; bit < 63; ++bit) {
      const int largest = plan_.small()[std::bit_width(63 - bit) - 1];
      if (word_sums_[last] + bit_sums_[bit] + largest >= needed) block[last] |= uint64_t{1} << bit;
    }
  }

  const KernelPlan& plan_;
  std::vector<int> bit_sums_;
  std::vector<int> word_sums_;
  std::vector<uint64_t> at_least_;  // For each sum, the bits of a word that reach it.
};

class Ring {
 public:
  Ring(const KernelPlan& plan, size_t blocks, const KernelOptions& options, Budget& budget)
      : plan_(plan),
        options_(options),
        budget_(budget),
        seeder_(plan),
        blocks_(blocks),
        words_(budget, blocks * plan.block_words()),
        scratch_(budget, budget.threads() * kLanes * plan.block_words()) {}

  void SolveAll() {
    for (const KernelPlan::Batch batch : plan_.batches()) {
      const size_t count = batch.end - batch.begin;
      const bool is_small = count * plan_.block_words() < kLeastWordsForThreads;
      ParallelFor(is_small ? 1 : budget_.threads(), (count + kLanes - 1) / kLanes,
                  [&](int worker, size_t group) {
                    budget_.Poll();
                    const size_t begin = batch.begin + group * kLanes;
                    SolveGroup(worker, begin, std::min(begin + kLanes, batch.end));
                  });
      budget_.progress().AddPositions(count * plan_.block_words() * 64);
      budget_.progress().SetFraction(static_cast<double>(batch.end) /
                                     static_cast<double>(plan_.order().size()));
    }
  }

  // The last `count` blocks, in order.
  Array<uint64_t> TakeLast(size_t count) && {
    if (count == plan_.order().size()) return std::move(words_);
    Array<uint64_t> last(budget_, count * plan_.block_words());
    for (size_t i = 0; i < count; ++i) {
      std::copy_n(Block(plan_.order().size() - count + i), plan_.block_words(),
                  &last[i * plan_.block_words()]);
    }
    return last;
  }

 private:
  uint64_t* Block(size_t place) { return &words_[place % blocks_ * plan_.block_words()]; }

  void SolveGroup(int worker, size_t begin, size_t end) {
    std::array<BlockJob, kLanes> jobs;
    std::array<std::array<const uint64_t*, KernelPlan::kMostNumbers>, kLanes> successors;
    for (size_t lane = 0; lane < end - begin; ++lane) {
      const uint64_t name = plan_.order()[begin + lane];
      size_t count = 0;
      for (size_t i = 0; i < plan_.large().size(); ++i) {
        if ((name >> i & 1) != 0) continue;
        const std::optional<size_t> place = plan_.Find(name | uint64_t{1} << i);
        if (place) successors[lane][count++] = Block(*place);
      }
      uint64_t* block = Block(begin + lane);
      jobs[lane] = {{successors[lane].data(), count}, seeder_.Seed(name, block), block};
    }
    SolveBlocks(options_.instructions, {jobs.data(), end - begin}, plan_.block_words(),
                &scratch_[worker * kLanes * plan_.block_words()]);
  }

  const KernelPlan& plan_;
  const KernelOptions& options_;
  Budget& budget_;
  Seeder seeder_;
  size_t blocks_;
  Array<uint64_t> words_;
  Array<uint64_t> scratch_;
};

size_t KeptBlocks(const KernelPlan& plan, const KernelOptions& options) {
  return std::min(plan.order().size(), options.kept_blocks);
}

size_t RingBlocks(const KernelPlan& plan, const KernelOptions& options) {
  return std::max(plan.ring_blocks(), KeptBlocks(plan, options));
}

Array<uint64_t> SolvePlan(const KernelPlan& plan, const KernelOptions& options, Budget& budget) {
  Ring ring(plan, RingBlocks(plan, options), options, budget);
  ring.SolveAll();
  return std::move(ring).TakeLast(KeptBlocks(plan, options));
}

}  // namespace

double Kernel::BytesFor(const KernelPlan& plan, const KernelOptions& options, int threads) {
  constexpr size_t kRounding = size_t{6} << 20;  // Three arrays, each up to a huge page.
  const size_t kept = KeptBlocks(plan, options);
  const size_t copied = kept == plan.order().size() ? 0 : kept;
  const size_t blocks = RingBlocks(plan, options) + copied + threads * kLanes;
  const size_t bytes = blocks * plan.block_words() * sizeof(uint64_t);
  return static_cast<double>(bytes + std::min(bytes / 4, kRounding));
}

Kernel::Kernel(KernelPlan plan, const KernelOptions& options, Budget& budget)
    : plan_(std::move(plan)),
      kept_count_(KeptBlocks(plan_, options)),
      kept_(SolvePlan(plan_, options, budget)) {}

std::optional<bool> Kernel::Wins(PositionView position) const {
  int free = -TurnOf(position);
  for (const uint64_t word : position) free += std::popcount(word);
  const auto used_among = [&](std::span<const int> numbers) {
    uint64_t used = 0;
    for (size_t i = 0; i < numbers.size(); ++i) {
      if (!Rules::IsFree(position, numbers[i])) used |= uint64_t{1} << i;
    }
    free -= static_cast<int>(numbers.size()) - std::popcount(used);
    return used;
  };
  const uint64_t subset = used_among(plan_.small());
  const std::optional<size_t> place = plan_.Find(used_among(plan_.large()));
  if (free != 0) return std::nullopt;
  if (!place) return true;
  const size_t first_kept = plan_.order().size() - kept_count_;
  if (*place < first_kept) return std::nullopt;
  const uint64_t losses = kept_[(*place - first_kept) * plan_.block_words() + subset / 64];
  return (losses >> subset % 64 & 1) == 0;
}

}  // namespace zermelo::can_i_win
