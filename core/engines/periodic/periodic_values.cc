#include "core/engines/periodic/periodic_values.h"

#include <algorithm>
#include <bitset>
#include <cstring>
#include <numeric>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "core/base/error.h"
#include "core/game/move_list.h"

namespace zermelo {
namespace {

constexpr int64_t kLeastPeriodicHeap = 20'000;
constexpr int64_t kLongestWindow = 1 << 14;
constexpr int kMostPeriodAttempts = 4;
constexpr size_t kMostTakes = 127;
constexpr uint64_t kLongestPeriod = uint64_t{1} << 24;

}  // namespace

std::optional<int64_t> PeriodicValues::Find(PositionView position, Solve solve) {
  const std::optional<int64_t> value = FindByWindow(position, solve);
  return value || is_beginning_ ? value : FindByHeapRules(position);
}

// The catalogue's game needs no proof that its moves subtract, so its window may be of any length.
// It looks for the period in a small part of the time that an array would take.
std::optional<int64_t> PeriodicValues::FindByHeapRules(PositionView position) {
  constexpr int64_t kMostMoves = int64_t{1} << 28;
  const HeapRules* rules = game_.heap_rules();
  if (rules == nullptr || rules->takes.empty() || rules->takes.size() > kMostTakes)
    return std::nullopt;
  const int64_t heap = HeapRules::TokensOf(position);
  if (heap < kLeastPeriodicHeap) return std::nullopt;
  if (!heaps_) heaps_.emplace(*rules, budget_);
  heaps_->Extend(std::min(heap / 64, kMostMoves / (8 + std::ssize(rules->takes))));
  if (!heaps_->period()) return std::nullopt;
  if (are_grundy_) return heaps_->At(heap);
  return heaps_->At(heap) != 0 ? kWin : kLoss;
}

std::optional<int64_t> PeriodicValues::FindByWindow(PositionView position, Solve solve) {
  if (!std::exchange(has_looked_, true)) {
    MoveList root(budget_);
    root.Add(position, 0, false);
    coordinates_ = game_.NewCoordinates(root, budget_);
    if (coordinates_ != nullptr && coordinates_->ranges().size() != 2) coordinates_.reset();
  }
  Point point;  // NOLINT(*-member-init): Read sets all that is used.
  if (coordinates_ == nullptr || is_beginning_ || !coordinates_->Read(position, point))
    return std::nullopt;
  const int64_t heap = point[1];
  if (!Covers(heap) && heap >= kLeastPeriodicHeap && attempts_ < kMostPeriodAttempts)
    Begin(heap, solve);
  if (!Covers(heap)) return std::nullopt;
  auto index = static_cast<uint64_t>((heap - first_) / unit_);
  if (index < window_ || !ExtendTo(index)) return std::nullopt;
  if (index >= values_.size()) index = marked_ + (index - marked_) % period_;
  budget_.progress().NoteEngine("period of a subtraction game");
  return values_[index];
}

bool PeriodicValues::Covers(int64_t heap) const {
  return window_ > 0 && heap >= first_ && heap <= last_ && (heap - first_) % unit_ == 0;
}

// The first window lies just below the proved range. Only heaps that play reaches may be asked
// about: those of the root's remainder, which it is far enough above to reach them all.
void PeriodicValues::Begin(int64_t heap, Solve solve) {
  ++attempts_;
  is_beginning_ = true;
  const absl::Cleanup end = [&] { is_beginning_ = false; };
  const std::optional<Subtractions> proof = coordinates_->SubtractionsAround(heap);
  if (!proof || proof->low < -kLeastPeriodicHeap ||
      (are_grundy_ && proof->takes.size() > kMostTakes))
    return;
  window_ = period_ = 0;
  values_.Truncate(0);
  takes_.clear();
  unit_ = 0;
  for (const int64_t take : proof->takes) unit_ = std::gcd(unit_, take);
  const int64_t window = std::ranges::max(proof->takes) / unit_;
  const int64_t above = (heap - proof->low) / unit_;
  if (window > kLongestWindow || above < window * (window + 1)) return;
  first_ = heap - (above + window) * unit_;
  last_ = proof->high;

  try {
    for (int64_t i = 0; i < window; ++i) {
      const int64_t value = solve(coordinates_->Write({0, first_ + i * unit_}));
      if (std::cmp_greater(value, kMostTakes)) return;
      values_.push_back(static_cast<int8_t>(value));
    }
  } catch (const Error& error) {
    if (error.ran_out()) throw;
    return;  // The other engine will meet it from the root, if it matters.
  }
  for (const int64_t take : proof->takes) takes_.push_back(take / unit_);
  marked_ = window_ = window;
}

// Stops early once it has the period, which it finds by Brent's method. Returns false if that is
// too long.
bool PeriodicValues::ExtendTo(uint64_t index) {
  const uint64_t before = values_.size();
  while (period_ == 0 && values_.size() <= std::min(index, kLongestPeriod)) {
    budget_.Poll();
    const uint64_t size = values_.size();
    int value = kLoss;
    if (are_grundy_) {
      std::bitset<kMostTakes + 1> reached;
      for (const uint64_t take : takes_) reached[values_[size - take]] = true;
      for (value = 0; reached[value];) ++value;
    } else {
      for (const uint64_t take : takes_) value = std::max(value, -values_[size - take]);
    }
    values_.push_back(static_cast<int8_t>(value));
    if (std::memcmp(values_.end() - window_, &values_[marked_ - window_], window_) == 0) {
      period_ = values_.size() - marked_;
    } else if (values_.size() == 2 * marked_) {
      marked_ = values_.size();
    }
  }
  if (values_.size() > before) budget_.progress().AddPositions(values_.size() - before);
  return period_ != 0 || index < values_.size();
}

}  // namespace zermelo
