// Let k be the most tokens that a move takes. The Guy-Smith theorem says that if G(n + p) = G(n)
// for all n with e <= n < 2e + p + k, where e > 0, then that holds for every n from e on. If no
// move splits a heap, k values in a row are enough, as each value follows from the k before it.
//
// Either way, the values from some heap to the last must also occur p places earlier. A rolling
// hash finds the least such p.

#include "core/engines/heaps/heap_values.h"

#include <algorithm>
#include <ranges>

namespace zermelo {

void HeapValues::Extend(int64_t end) {
  constexpr int64_t kLeastStep = 64;
  if (!period_) budget_.progress().NoteEngine("sparse-space method");
  while (!period_ && checked_ < end) {
    const int64_t next = checked_ + std::max(kLeastStep, checked_ / 16);
    space_.ExtendTo(next);
    period_ = FindPeriod();
    checked_ = next;
  }
  if (period_) budget_.progress().NoteEngine("proved period of a heap game");
}

std::optional<HeapValues::Period> HeapValues::FindPeriod() const {
  constexpr uint64_t kBase = 0x9e3779b97f4a7c15;
  const std::span<const uint16_t> codes = space_.codes();
  const int64_t size = std::ssize(codes);
  const int64_t taken = std::max<int64_t>(rules_.most_taken(), 1);
  const int64_t first = rules_.splits() ? (size - taken) / 2 : size - taken;
  if (rules_.splits_unequally || first < 2) return std::nullopt;

  // The hash of a stretch is the sum of its codes times the powers of kBase, the first times 1.
  uint64_t wanted = 0;
  uint64_t power = 1;
  for (int64_t heap = size - 1; heap >= first; --heap, power *= kBase)
    wanted = wanted * kBase + codes[heap];
  uint64_t hash = wanted;
  for (int64_t length = 1; length < first; ++length) {
    hash = hash * kBase + codes[first - length] - power * codes[size - length];
    if (hash != wanted) continue;
    budget_.Poll();
    if (!std::equal(codes.begin() + first, codes.end(), codes.begin() + first - length)) continue;
    int64_t from = first - length;
    while (from > 0 && codes[from - 1] == codes[from - 1 + length]) --from;
    return Period{length, from};
  }
  return std::nullopt;
}

HeapValues::Period HeapValues::PeriodOfWinners() const {
  Period period = *period_;
  const auto agree = [&](int64_t heap, int64_t length) {
    return (At(heap) == 0) == (At(heap + length) == 0);
  };
  const auto repeats_with = [&](int64_t length) {
    return std::ranges::all_of(std::views::iota(period.from, period.from + period_->length),
                               [&](int64_t heap) { return agree(heap, length); });
  };
  period.length = 1;
  while (period_->length % period.length != 0 || !repeats_with(period.length)) ++period.length;
  while (period.from > 0 && agree(period.from - 1, period.length)) --period.from;
  return period;
}

}  // namespace zermelo
