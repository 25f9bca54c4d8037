#include "core/query/position_path.h"

#include <algorithm>
#include <iterator>

namespace zermelo {

void PositionPath::Add(PositionView position, const Integer& points) {
  constexpr size_t kLeastPatchedWords = 32;
  constexpr uint32_t kLongestChain = 64;
  patches_.MakeRoom(1);
  if (position.size() < kLeastPatchedWords || size() == 0 ||
      patches_.back().chain == kLongestChain) {
    entries_.Add(position, points, false);
    patches_.push_back({});
    return;
  }
  const PositionView before = back();
  const auto [old_start, new_start] =
      std::mismatch(before.begin() + 1, before.end(), position.begin() + 1, position.end());
  const auto [old_end, new_end] =
      std::mismatch(before.rbegin(), std::reverse_iterator(old_start), position.rbegin(),
                    std::reverse_iterator(new_start));
  const Patch patch = {patches_.back().chain + 1, static_cast<uint32_t>(old_start - before.begin()),
                       static_cast<uint32_t>(old_end.base() - before.begin())};
  Position words = {position[0]};
  words.insert(words.end(), new_start, new_end.base());
  entries_.Add(words, points, false);
  patches_.push_back(patch);
  back_.assign(position.begin(), position.end());
}

void PositionPath::Truncate(size_t size) {
  entries_.Truncate(size);
  patches_.Truncate(size);
  if (size > 0 && patches_.back().chain != 0) back_ = At(size - 1);
}

Position PositionPath::At(size_t ply) const {
  const size_t whole = ply - patches_[ply].chain;
  Position position = CopyOf(entries_.target(whole));
  for (size_t next = whole + 1; next <= ply; ++next) {
    const PositionView words = entries_.target(next);
    position[0] = words[0];
    position.erase(position.begin() + patches_[next].start, position.begin() + patches_[next].end);
    position.insert(position.begin() + patches_[next].start, words.begin() + 1, words.end());
  }
  return position;
}

}  // namespace zermelo
