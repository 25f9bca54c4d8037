#include "core/base/word_index.h"

#include <algorithm>
#include <array>
#include <bit>

#include "core/base/error.h"

namespace zermelo {
namespace {

constexpr size_t kFirstSlots = 16;
constexpr size_t kMostSlots = UINT32_MAX;

uint32_t IdMaskFor(size_t slots) { return static_cast<uint32_t>(std::bit_ceil(slots) - 1); }

}  // namespace

WordIndex::WordIndex(size_t width, Budget& budget)
    : width_(width),
      id_mask_(IdMaskFor(kFirstSlots)),
      slots_(budget, kFirstSlots),
      words_(budget),
      starts_(budget, width == 0 ? 1 : 0) {}

WordIndex::Id WordIndex::Insert(Words key, uint64_t hash, size_t place) {
  if (size_ >= slots_.size() / 4 * 3) {
    Grow();
    place = SlotOf(key, hash);
  }
  if (width_ == 0) starts_.MakeRoom(1);
  words_.Append(key);
  if (width_ == 0) starts_.push_back(words_.size());
  slots_[place] = SlotFor(hash, size_);
  return size_++;
}

// The slots are filled again from the keys, so the old ones are never held beside the new.
void WordIndex::Grow() {
  if (slots_.size() == kMostSlots) {
    throw Error(Reason::kLimitPassed, "a table holds at most 3 billion positions");
  }
  slots_.Resize(std::min(kMostSlots, slots_.size() * 7 / 4));
  std::ranges::fill(slots_, 0);
  id_mask_ = IdMaskFor(slots_.size());
  std::array<uint64_t, 32> hashes{};  // Those whose slots are on their way from memory.
  for (size_t next = 0; next < size_ + hashes.size(); ++next) {
    uint64_t& hash = hashes[next % hashes.size()];
    if (next >= hashes.size()) {
      slots_[Probe(hash, [](Id /*id*/) { return false; })] =
          SlotFor(hash, static_cast<Id>(next - hashes.size()));
    }
    if (next < size_) PrefetchSlot(hash = Hash((*this)[static_cast<Id>(next)]));
  }
}

}  // namespace zermelo
