#include "core/base/word_index.h"

#include <utility>

#include "core/base/error.h"

namespace zermelo {

constexpr int kFirstSlotBits = 4;

WordIndex::WordIndex(size_t width, Budget& budget)
    : budget_(&budget),
      width_(width),
      shift_(32 - kFirstSlotBits),
      slots_(budget, size_t{1} << kFirstSlotBits),
      words_(budget),
      starts_(budget, width == 0 ? 1 : 0) {}

WordIndex::Id WordIndex::Insert(Words key, uint32_t hash, size_t place) {
  if (size_ >= slots_.size() / 4 * 3) {
    DoubleSlots();
    place = SlotOf(key, hash);
  }
  if (width_ == 0) starts_.MakeRoom(1);
  words_.Append(key);
  if (width_ == 0) starts_.push_back(words_.size());
  slots_[place] = {hash, ++size_};
  return size_ - 1;
}

void WordIndex::DoubleSlots() {
  if (shift_ == 0) throw Error(Reason::kLimitPassed, "a table holds at most 3 billion positions");
  Array<Slot> doubled(*budget_, 2 * slots_.size());
  for (const Slot& slot : slots_) {
    budget_->Poll();
    if (slot.id_plus_one == 0) continue;
    size_t place = slot.hash >> (shift_ - 1);
    while (doubled[place].id_plus_one != 0) place = (place + 1) & (doubled.size() - 1);
    doubled[place] = slot;
  }
  slots_ = std::move(doubled);
  --shift_;
}

}  // namespace zermelo
