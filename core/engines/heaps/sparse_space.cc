// The sparse-space method. A mask divides the values in two: those with an even number of its bits
// are rare, and the rest common. It is chosen so that few heaps have rare values. Two common values
// add up to a rare one, so only the splits with a rare heap reach common values, and the least that
// they miss is quickly found. That is the heap's value, provided that every lesser rare value is
// reached, and a few of the other splits nearly always show that.
//
// Once rare heaps have stopped coming, the two steps are done apart, on blocks of heaps in the
// lanes of vectors. One thread guesses a stretch of values as if all were common, while the others
// verify the stretch before. At a wrong guess it works that heap out alone, and goes on from there.
// Within each class a value has an index, which keeps its order and its exclusive or, so sets of
// them are small bitmaps.

#include "core/engines/heaps/sparse_space.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <bit>

#include "core/base/error.h"
#include "core/base/parallel.h"
#include "core/engines/fill/mark_splits.h"

namespace zermelo {
namespace {

constexpr int64_t kVerifyingSplits = 128;
constexpr int64_t kLongestStretch = 1 << 17;

// Entry m becomes the count of values with an even number of m's bits, less the count of the
// others.
void WalshTransform(std::vector<int64_t>& counts) {
  for (size_t bit = 1; bit < counts.size(); bit *= 2) {
    for (size_t i = 0; i < counts.size(); ++i) {
      if ((i & bit) != 0) continue;
      counts[i | bit] = std::exchange(counts[i], counts[i] + counts[i | bit]) - counts[i | bit];
    }
  }
}

}  // namespace

SparseSpace::SparseSpace(const HeapRules& rules, Budget& budget)
    : rules_(rules),
      budget_(budget),
      most_taken_(rules.most_taken()),
      codes_(budget),
      indexes_(budget),
      counts_(2),
      rare_heaps_(budget),
      reached_(4) {
  for (const HeapRules::Take& take : rules.takes) {
    if (take.may_leave_two) splitting_.push_back(take.tokens);
  }
}

// It leaves out the mask's lowest bit, which the class and the other bits imply.
uint32_t SparseSpace::IndexOf(uint32_t value) const {
  const uint32_t below = (mask_ & -mask_) - 1;
  return (value & below) | (value >> 1 & ~below);
}

uint32_t SparseSpace::ValueOf(uint32_t index, bool is_rare) const {
  const uint32_t bit = mask_ & -mask_;
  const uint32_t value = (index & (bit - 1)) | (index & -bit) << 1;
  return IsRare(value) == is_rare ? value : value | bit;
}

void SparseSpace::Set(int64_t heap, uint32_t value) {
  codes_[heap] = static_cast<uint16_t>(value | kTopBit);
  if (!splitting_.empty())
    indexes_[heap] = static_cast<uint16_t>(IndexOf(value) | (IsRare(value) ? kTopBit : 0));
}

void SparseSpace::Append(uint32_t value) {
  if (value > kMostValue) {
    throw Error(Reason::kLimitPassed,
                fmt::format("a heap's Grundy value may be at most {}", kMostValue));
  }
  const bool is_rare = !splitting_.empty() && size_ > 0 && IsRare(value);
  if (is_rare) rare_heaps_.push_back(size_);
  if (is_rare || value >= counts_.size()) {
    last_upset_ = size_;
    are_terms_stale_ = true;
  }
  if (value >= counts_.size()) {
    counts_.resize(size_t{2} * std::bit_floor(value));
    reached_.resize(2 * counts_.size());
  }
  Set(size_++, value);
}

void SparseSpace::ChooseMask() {
  for (; counted_ < size_; ++counted_) ++counts_[At(counted_)];
  std::vector<int64_t> excess = counts_;
  WalshTransform(excess);
  const auto best =
      static_cast<uint32_t>(std::min_element(excess.begin() + 1, excess.end()) - excess.begin());
  if (excess[best] >= excess[mask_]) return;
  rare_heaps_.MakeRoom((size_ + excess[best]) / 2);
  mask_ = best;
  rare_heaps_.Truncate(0);
  for (int64_t heap = 0; heap < size_; ++heap) {
    Set(heap, At(heap));
    if (heap > 0 && IsRare(At(heap))) rare_heaps_.push_back(heap);
  }
  last_upset_ = rare_heaps_.empty() ? 0 : rare_heaps_.back();
  are_terms_stale_ = true;
}

void SparseSpace::ExtendTo(int64_t end) {
  codes_.Resize(end + kBlockHeaps);
  if (!splitting_.empty()) {
    indexes_.Resize(end + kBlockHeaps);
    ChooseMask();
  }
  while (size_ < end) {
    budget_.Poll();
    const int64_t before = size_;
    if (PrepareGuesses()) GuessAndVerify(end);
    if (size_ < end) Append(NextValue());
    budget_.progress().AddPositions(size_ - before);
  }
}

// Marks those whose smaller heap is in that range.
void SparseSpace::MarkSplits(int64_t rest, int64_t first, int64_t end) {
  static const auto kMarkMany = SplitMarker();
  end = std::min(end, (rules_.splits_unequally ? rest - 1 : rest) / 2 + 1);
  if (kMarkMany != nullptr && first < end) {
    first += static_cast<int64_t>(
        kMarkMany(&codes_[first], &codes_[rest - first], end - first, reached_.data(), attempt_));
  }
  for (; first < end; ++first) reached_[codes_[first] ^ codes_[rest - first]] = attempt_;
}

// The value of the next heap, by itself.
uint32_t SparseSpace::NextValue() {
  constexpr int64_t kSplitsPerRareHeap = 16;  // So many are marked in the time of one.
  const int64_t heap = size_;
  ++attempt_;
  for (const HeapRules::Take& take : rules_.takes) {
    const int64_t rest = heap - take.tokens;
    if (rest == 0 ? take.may_leave_none : rest > 0 && take.may_leave_one)
      reached_[At(rest)] = attempt_;
  }
  const bool is_sparse = std::ssize(rare_heaps_) * kSplitsPerRareHeap < heap;
  for (size_t i = 0; is_sparse && i < splitting_.size(); ++i) {
    const int64_t rest = heap - splitting_[i];
    for (const int64_t rare : rare_heaps_) {
      if (rare >= rest) break;
      if (!rules_.splits_unequally || 2 * rare != rest)
        reached_[codes_[rare] ^ codes_[rest - rare]] = attempt_;
    }
  }
  uint32_t value = 0;
  for (int64_t first = 1, end = is_sparse ? kVerifyingSplits + 1 : heap + 1;;
       first = std::exchange(end, 4 * end)) {
    for (const int64_t taken : splitting_) MarkSplits(heap - taken, first, end);
    while (reached_[value] == attempt_) ++value;
    if (splitting_.empty() || 2 * end > heap || !IsRare(value)) return value;
  }
}

// Whether the next heaps are worth guessing.
bool SparseSpace::PrepareGuesses() {
  const int64_t words = std::max<int64_t>(1, std::ssize(counts_) / 128);
  const int64_t calm = size_ - last_upset_ - most_taken_;
  if (splitting_.empty() || !CanMarkBlocks() || words > kMostMarkWords || calm < 4 * kBlockHeaps ||
      size_ - most_taken_ < 32 * kVerifyingSplits || 8 * std::ssize(rare_heaps_) * words > size_) {
    return false;
  }
  if (!std::exchange(are_terms_stale_, false)) return true;
  near_terms_.clear();
  far_terms_.clear();
  rare_terms_.clear();
  const auto add_common = [&](int64_t back, uint32_t value) {
    (back < kBlockHeaps ? near_terms_ : far_terms_).push_back({back, IndexOf(value)});
  };
  for (const HeapRules::Take& take : rules_.takes) {
    if (take.may_leave_one) add_common(take.tokens, 0);
  }
  for (const int64_t taken : splitting_) {
    for (const int64_t rare : rare_heaps_) add_common(taken + rare, At(rare));
  }
  for (int64_t small = 1;
       std::ssize(rare_terms_) < kVerifyingSplits && small < 8 * kVerifyingSplits; ++small) {
    for (const int64_t taken : splitting_) {
      if (!IsRare(At(small))) rare_terms_.push_back({taken + small, indexes_[small]});
    }
  }
  common_values_.clear();
  rare_below_.clear();
  for (uint32_t value = 0; value < counts_.size(); ++value) {
    if (IsRare(value)) continue;
    rare_below_.push_back(static_cast<uint16_t>(value - common_values_.size()));
    common_values_.push_back(static_cast<uint16_t>(value));
  }
  return true;
}

// Stops before a heap that it cannot do, or at `end`.
void SparseSpace::GuessAndVerify(int64_t end) {
  constexpr int64_t kSlice = 2048;
  constexpr int64_t kLeastShared = 4096;
  int64_t guessed = size_;
  bool is_stuck = false;
  while (size_ < guessed || (guessed < end && !is_stuck)) {
    const int64_t stretch = std::clamp((size_ - last_upset_) / 4, kBlockHeaps, kLongestStretch);
    const int64_t unverified_end = guessed;
    const int64_t next_end = is_stuck ? guessed : std::min(end, guessed + stretch);
    std::atomic<int64_t> wrong = unverified_end;
    const auto slices = static_cast<size_t>((unverified_end - size_ + kSlice - 1) / kSlice);
    ParallelFor(stretch < kLeastShared ? 1 : budget_.threads(), 1 + slices,
                [&](int /*worker*/, size_t item) {
                  budget_.Poll();
                  if (item == 0) {
                    guessed = Guess(unverified_end, next_end);
                    return;
                  }
                  const int64_t first = size_ + static_cast<int64_t>(item - 1) * kSlice;
                  const int64_t last = std::min(first + kSlice, unverified_end);
                  const int64_t found = first < wrong ? FirstWrongGuess(first, last) : last;
                  for (int64_t least = wrong; found < last && found < least &&
                                              !wrong.compare_exchange_weak(least, found);) {
                  }
                });
    size_ = wrong;
    if (size_ < unverified_end) return;
    is_stuck = is_stuck || guessed < next_end;
  }
}

// Gives the end of its guesses, which is early if a value is larger than any before.
int64_t SparseSpace::Guess(int64_t first, int64_t end) {
  const size_t words = (common_values_.size() + 63) / 64;
  BlockMarks marks;
  for (int64_t block = first; block < end; block += kBlockHeaps) {
    budget_.Poll();
    MarkBlock(&indexes_[block], far_terms_, words, marks);
    for (int64_t heap = block; heap < std::min(end, block + kBlockHeaps); ++heap) {
      size_t index = 64 * words;
      for (size_t word = 0; word < words && index == 64 * words; ++word) {
        uint64_t reached = marks[word][heap - block];
        for (const MarkTerm& term : near_terms_) {
          const uint64_t bit = indexes_[heap - term.back] ^ term.index ^ 64 * word;
          reached |= uint64_t{bit < 64} << (bit & 63);
        }
        if (reached != UINT64_MAX) index = 64 * word + std::countr_one(reached);
      }
      if (index >= common_values_.size()) return heap;
      indexes_[heap] = static_cast<uint16_t>(index);
      codes_[heap] = common_values_[index] | kTopBit;
    }
  }
  return end;
}

// Gives `end` if every rare value below each guess is reached.
int64_t SparseSpace::FirstWrongGuess(int64_t first, int64_t end) const {
  const size_t words = (common_values_.size() + 63) / 64;
  BlockMarks marks;
  for (int64_t done = first; done < end;) {
    const int64_t block = std::min(done, end - kBlockHeaps);  // Later heaps are being guessed.
    MarkBlock(&indexes_[block], rare_terms_, words, marks);
    for (; done < std::min(end, block + kBlockHeaps); ++done) {
      const size_t needed = rare_below_[indexes_[done]];
      for (size_t word = 0; 64 * word < needed; ++word) {
        uint64_t missing = ~marks[word][done - block];
        if (needed - 64 * word < 64) missing &= (uint64_t{1} << (needed - 64 * word)) - 1;
        for (; missing != 0; missing &= missing - 1) {
          const auto index = static_cast<uint32_t>(64 * word + std::countr_zero(missing));
          if (!IsReached(done, ValueOf(index, true))) return done;
        }
      }
    }
  }
  return end;
}

// By a split. It may miss one that only another move reaches.
bool SparseSpace::IsReached(int64_t heap, uint32_t value) const {
  return std::ranges::any_of(splitting_, [&](int64_t taken) {
    const int64_t rest = heap - taken;
    return HasSplit(codes_.begin(), rest, (rules_.splits_unequally ? rest - 1 : rest) / 2, value);
  });
}

}  // namespace zermelo
