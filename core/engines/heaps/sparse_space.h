#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/base/array.h"
#include "core/engines/heaps/block_marks.h"
#include "core/game/heap_rules.h"

namespace zermelo {

// Works out the Grundy values of heaps in order. If a call throws, those so far are still true. Not
// thread-safe.
class SparseSpace {
 public:
  static constexpr uint32_t kMostValue = 0x7fff;

  // Both must outlive it.
  SparseSpace(const HeapRules& rules, Budget& budget);

  // Throws Error if a value passes the limit.
  void ExtendTo(int64_t end);

  int64_t size() const { return size_; }
  uint32_t At(int64_t heap) const { return codes_[heap] & kMostValue; }
  // One for each heap, equal just if their values are.
  std::span<const uint16_t> codes() const { return {codes_.begin(), static_cast<size_t>(size_)}; }

 private:
  // A code is a value with this bit set. The index of a rare heap has that bit too.
  static constexpr uint16_t kTopBit = 0x8000;

  bool IsRare(uint32_t value) const { return __builtin_parity(value & mask_) == 0; }
  uint32_t IndexOf(uint32_t value) const;
  uint32_t ValueOf(uint32_t index, bool is_rare) const;
  void Set(int64_t heap, uint32_t value);
  void Append(uint32_t value);
  void ChooseMask();

  uint32_t NextValue();
  void MarkSplits(int64_t rest, int64_t first, int64_t end);

  bool PrepareGuesses();
  void GuessAndVerify(int64_t end);
  int64_t Guess(int64_t first, int64_t end);
  int64_t FirstWrongGuess(int64_t first, int64_t end) const;
  bool IsReached(int64_t heap, uint32_t value) const;

  const HeapRules& rules_;
  Budget& budget_;
  int64_t most_taken_;
  std::vector<int64_t> splitting_;  // The takes that may leave two heaps.
  int64_t size_ = 0;
  Array<uint16_t> codes_;
  Array<uint16_t> indexes_;  // Only in a game that splits.
  std::vector<int64_t>
      counts_;  // Of each value, as far as `counted_`. Their number is a power of two.
  int64_t counted_ = 0;
  uint32_t mask_ = 1;
  Array<int64_t> rare_heaps_;  // Not 0.
  int64_t last_upset_ = 0;     // The last heap that was rare, or had a larger value than fitted.

  std::vector<uint32_t> reached_;  // For each value, the last attempt at which a move had it.
  uint32_t attempt_ = 0;

  // For guessing.
  bool are_terms_stale_ = true;
  std::vector<MarkTerm> near_terms_;  // These reach common values.
  std::vector<MarkTerm> far_terms_;
  std::vector<MarkTerm> rare_terms_;     // These reach most of the rare ones.
  std::vector<uint16_t> common_values_;  // By index.
  std::vector<uint16_t> rare_below_;     // For each of those, how many rare values are less.
};

}  // namespace zermelo
