#include "core/query/sweep/period.h"

#include <algorithm>

namespace zermelo {

void PeriodFinder::Add(const std::string& value) {
  if (overflowed_) return;
  const auto [entry, is_new] = ids_.try_emplace(value, ids_.size());
  values_.push_back(entry->second);
  if (is_new) distinct_bytes_ += value.size();
  if (values_.size() > kMostValues || distinct_bytes_ > kMostDistinctBytes) {
    *this = {};
    overflowed_ = true;
  }
}

// The Z-algorithm on the values read backwards: agree[p] is for how long they match themselves
// shifted by p.
std::optional<PeriodFinder::Period> PeriodFinder::Find() const {
  const size_t count = values_.size();
  const auto backwards = values_.crbegin();
  const auto same = [&](size_t a, size_t b) {
    return backwards[static_cast<ptrdiff_t>(a)] == backwards[static_cast<ptrdiff_t>(b)];
  };
  std::vector<size_t> agree(count / 3 + 1);
  std::optional<Period> best;
  for (size_t shift = 1, furthest = 0; shift < agree.size(); ++shift) {
    size_t& matched = agree[shift];
    if (const size_t reach = furthest + agree[furthest]; shift < reach) {
      matched = std::min(reach - shift, agree[shift - furthest]);
    }
    while (shift + matched < count && same(matched, shift + matched)) ++matched;
    if (shift + matched > furthest + agree[furthest]) furthest = shift;

    const size_t filled = shift + matched;
    if (filled < 3 * shift || 2 * filled < count) continue;
    const Period period = {shift, count - filled};
    if (!best || period.length + period.start < best->length + best->start) best = period;
  }
  return best;
}

}  // namespace zermelo
