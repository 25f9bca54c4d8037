#include "core/tables/winner_table.h"

#include <algorithm>

namespace zermelo {
namespace {

uint32_t Encode(const Bounds<DistanceScale::Score>& bounds) {
  const auto plies = [](DistanceScale::Score size) {
    return static_cast<uint32_t>(DistanceScale::kHorizon - DistanceScale::Pack(size));
  };
  if (bounds.lower > 0) return 4 + 2 * plies(bounds.lower);
  if (bounds.upper < 0) return 5 + 2 * plies(-bounds.upper);
  return (bounds.lower == 0 ? 1 : 0) | (bounds.upper == 0 ? 2 : 0);
}

}  // namespace

bool WinnerTable::Tighten(PositionView key, const Bounds<Score>& bounds, int work, size_t& made) {
  const uint64_t prepared = direct_.empty() ? PositionTable::Hash(key) : IndexOf(key);
  return view().Tighten(KeyWords(key), prepared, Encode(bounds), work, made);
}

uint32_t WinnerTable::LargeCode(PositionView key) const {
  return HashedCode(key, PositionTable::Hash(key));
}

void WinnerTable::MakeRoom(PositionView key) {
  if (direct_.empty() && !stays_hashed_) ConsiderGoingDirect();
  table_.MakeRoom(key);
}

void WinnerTable::Clear() {
  direct_ = Array<uint8_t>(budget_);
  table_.Clear();
}

void WinnerTable::ConsiderGoingDirect() {
  constexpr size_t kMostBits = 40;
  constexpr size_t kMostTimesLarger = 32;
  if (shape_.words != 1 || shape_.last_bits > kMostBits) return;
  const size_t keys = size_t{1} << (shape_.last_bits - (shape_.has_turn ? 0 : 1));
  if (keys > kMostTimesLarger * table_.bytes() || keys > budget_.memory_left() / 4 * 3) return;

  size_t too_large = 0;
  table_.DropIf([&](PositionView /*key*/, uint32_t code) {
    if (code >= kHashed) ++too_large;
    return false;
  });
  stays_hashed_ = too_large > table_.size() / 2;
  if (stays_hashed_) return;
  try {
    direct_ = Array<uint8_t>(budget_, keys);
  } catch (const Error&) {
    stays_hashed_ = true;  // Other questions hold the memory.
    return;
  }
  table_.DropIf([&](PositionView key, uint32_t code) {
    direct_[IndexOf(key)] = static_cast<uint8_t>(std::min(code, kHashed));
    return code < kHashed;
  });
}

}  // namespace zermelo
