#include "core/games/can_i_win/block_pool.h"

namespace zermelo::can_i_win {

BlockPool::BlockPool(size_t most, size_t in_memory, size_t block_words, Budget& budget)
    : in_memory_(in_memory),
      block_words_(block_words),
      words_(budget, in_memory * block_words),
      slots_(budget, most),
      free_in_memory_(budget),
      free_on_disk_(budget) {
  if (in_memory < most) file_.emplace(budget).Extend((most - in_memory) * block_words * 8);
  for (size_t slot = most; slot-- > 0;)
    (slot < in_memory ? free_in_memory_ : free_on_disk_).push_back(slot);
}

void BlockPool::Slide(size_t first, size_t end) {
  for (; first_ < first; ++first_) {
    const size_t slot = slots_[first_ % slots_.size()];
    (slot < in_memory_ ? free_in_memory_ : free_on_disk_).push_back(slot);
  }
  for (; end_ < end; ++end_) {
    Array<size_t>& free = free_in_memory_.empty() ? free_on_disk_ : free_in_memory_;
    slots_[end_ % slots_.size()] = free.back();
    free.Truncate(free.size() - 1);
  }
}

void BlockPool::Read(size_t place, uint64_t* block) const {
  file_->Read(OffsetOf(place), {reinterpret_cast<char*>(block), block_words_ * 8});
}

void BlockPool::Write(size_t place, const uint64_t* block) const {
  file_->Write(OffsetOf(place), {reinterpret_cast<const char*>(block), block_words_ * 8});
}

}  // namespace zermelo::can_i_win
