// A subset is won if one of its moves leads to a subset that is lost. For each block in the order
// of the KernelPlan, the Seeder marks the immediate wins, and SolveBlocks adds the moves that take
// a large number, which lead to blocks of the layer before, and then those that take a small one,
// which stay inside the block. The Ring reuses a block's room once nothing can need it.

#include "core/games/can_i_win/kernel.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>
#include <vector>

#include <optional>
#include "core/base/parallel.h"
#include "core/games/can_i_win/block_pool.h"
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

size_t KeptBlocks(const KernelPlan& plan, const KernelOptions& options) {
  return std::min(plan.order().size(), options.kept_blocks);
}

size_t RingBlocks(const KernelPlan& plan, const KernelOptions& options) {
  return std::max(plan.ring_blocks(), KeptBlocks(plan, options));
}

// A thread's own: the block solver's, one for each lane whose block is on disk, and one to read
// into.
constexpr size_t kScratchBlocks = 2 * kLanes + 1;

// Of all that it holds but the ring's blocks.
size_t OtherBytes(const KernelPlan& plan, const KernelOptions& options, int threads) {
  constexpr size_t kBytesOfSlot = 20;  // In the BlockPool's lists.
  return (KeptBlocks(plan, options) + threads * kScratchBlocks) * plan.block_words() * 8 +
         RingBlocks(plan, options) * kBytesOfSlot;
}

// Three arrays are each rounded up, by as much as a huge page or a quarter.
constexpr size_t kMostRounding = size_t{6} << 20;

// How many of the ring's blocks the budget has room for. Nothing if it has too little for the rest.
std::optional<size_t> BlocksThatFit(const KernelPlan& plan, const KernelOptions& options,
                                    const Budget& budget) {
  const size_t room = budget.memory_left() - std::min(budget.memory_left() / 5, kMostRounding);
  const size_t other = OtherBytes(plan, options, budget.threads());
  if (room < other) return std::nullopt;
  return std::min({(room - other) / 8 / plan.block_words(), RingBlocks(plan, options),
                   options.most_blocks_in_memory});
}

class Ring {
 public:
  Ring(const KernelPlan& plan, const KernelOptions& options, Budget& budget)
      : plan_(plan),
        options_(options),
        budget_(budget),
        seeder_(plan),
        words_(plan.block_words()),
        first_kept_(plan.order().size() - KeptBlocks(plan, options)),
        blocks_(RingBlocks(plan, options), BlocksThatFit(plan, options, budget).value_or(0), words_,
                budget),
        scratch_(budget, budget.threads() * kScratchBlocks * words_) {}

  // Gives the blocks that are kept.
  Array<uint64_t> SolveAll() {
    for (const KernelPlan::Batch batch : plan_.batches()) {
      const size_t count = batch.end - batch.begin;
      blocks_.Slide(std::min(batch.oldest, first_kept_), batch.end);
      const bool is_small = count * words_ < kLeastWordsForThreads;
      ParallelFor(is_small ? 1 : budget_.threads(), (count + kLanes - 1) / kLanes,
                  [&](int worker, size_t group) {
                    budget_.Poll();
                    const size_t begin = batch.begin + group * kLanes;
                    SolveGroup(worker, begin, std::min(begin + kLanes, batch.end));
                  });
      budget_.progress().AddPositions(count * words_ * 64);
      budget_.progress().SetFraction(static_cast<double>(batch.end) /
                                     static_cast<double>(plan_.order().size()));
    }
    Array<uint64_t> kept(budget_, (plan_.order().size() - first_kept_) * words_);
    for (size_t place = first_kept_; place < plan_.order().size(); ++place) {
      uint64_t* copy = &kept[(place - first_kept_) * words_];
      if (const uint64_t* block = blocks_.InMemory(place)) {
        std::copy_n(block, words_, copy);
      } else {
        blocks_.Read(place, copy);
      }
    }
    return kept;
  }

 private:
  using Successors = std::array<const uint64_t*, KernelPlan::kMostNumbers>;

  void SolveGroup(int worker, size_t begin, size_t end) {
    uint64_t* const scratch = &scratch_[worker * kScratchBlocks * words_];
    std::array<BlockJob, kLanes> jobs;
    std::array<Successors, kLanes> successors;
    for (size_t lane = 0; lane < end - begin; ++lane) {
      uint64_t* block = blocks_.InMemory(begin + lane);
      jobs[lane] =
          JobFor(begin + lane, block != nullptr ? block : scratch + (kLanes + lane) * words_,
                 successors[lane], scratch + 2 * kLanes * words_);
    }
    SolveBlocks(options_.instructions, {jobs.data(), end - begin}, words_, scratch);
    for (size_t place = begin; place < end; ++place) {
      if (blocks_.InMemory(place) == nullptr) blocks_.Write(place, jobs[place - begin].losses);
    }
  }

  // The successors that are on disk are added to the seed at once, by way of `buffer`.
  BlockJob JobFor(size_t place, uint64_t* block, Successors& successors, uint64_t* buffer) {
    const uint64_t name = plan_.order()[place];
    bool is_seeded = seeder_.Seed(name, block);
    size_t count = 0;
    for (size_t i = 0; i < plan_.large().size(); ++i) {
      const auto next = (name >> i & 1) == 0 ? plan_.Find(name | uint64_t{1} << i) : std::nullopt;
      if (!next) continue;
      if (const uint64_t* held = blocks_.InMemory(*next)) {
        successors[count++] = held;
      } else if (!std::exchange(is_seeded, true)) {
        blocks_.Read(*next, block);
      } else {
        blocks_.Read(*next, buffer);
        AddWins(buffer, block);
      }
    }
    return {{successors.data(), count}, is_seeded, block};
  }

  // In this form the compiler uses vectors.
  void AddWins(const uint64_t* __restrict more, uint64_t* __restrict wins) const {
    for (size_t at = 0, end = words_; at < end; at += kLeastBlockWords) {
      for (size_t word = 0; word < kLeastBlockWords; ++word) wins[at + word] |= more[at + word];
    }
  }

  const KernelPlan& plan_;
  const KernelOptions& options_;
  Budget& budget_;
  Seeder seeder_;
  size_t words_;  // Of a block.
  size_t first_kept_;
  BlockPool blocks_;
  Array<uint64_t> scratch_;
};

}  // namespace

double Kernel::BytesFor(const KernelPlan& plan, const KernelOptions& options, int threads) {
  const size_t bytes =
      RingBlocks(plan, options) * plan.block_words() * 8 + OtherBytes(plan, options, threads);
  return static_cast<double>(bytes + std::min(bytes / 4 + 1, kMostRounding));
}

bool Kernel::FitsWithDisk(const KernelPlan& plan, const KernelOptions& options, Budget& budget) {
  const std::optional<size_t> in_memory = BlocksThatFit(plan, options, budget);
  return in_memory && budget.disk() != nullptr &&
         (RingBlocks(plan, options) - *in_memory) * plan.block_words() * 8 <=
             WorkFile(budget).room();
}

Kernel::Kernel(KernelPlan plan, const KernelOptions& options, Budget& budget)
    : plan_(std::move(plan)),
      kept_count_(KeptBlocks(plan_, options)),
      kept_(Ring(plan_, options, budget).SolveAll()) {}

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
