#include "core/query/sweep/period.h"

#include <algorithm>
#include <cstring>

#include "core/base/error.h"
#include "core/game/position.h"

namespace zermelo {
namespace {

using Period = PeriodFinder::Period;

// The Z-algorithm on the values read backwards: agree[p] is for how long they match themselves
// shifted by p.
std::optional<Period> BestPeriod(const Array<WordIndex::Id>& values, Budget& budget) {
  const size_t count = values.size();
  const auto same = [&](size_t a, size_t b) {
    return values[count - 1 - a] == values[count - 1 - b];
  };
  Array<size_t> agree(budget, count / 3 + 1);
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

}  // namespace

PeriodFinder::PeriodFinder(Budget& whole)
    : budget_(whole, {.memory_bytes = whole.memory_left() / 4}) {}

void PeriodFinder::Add(const std::string& value) {
  if (overflowed_) return;
  Position key(1 + (value.size() + 7) / 8);
  key[0] = value.size();
  std::memcpy(key.data() + 1, value.data(), value.size());
  try {
    if (!values_) values_.emplace(budget_);
    const auto [id, is_new] = values_->distinct.Add(key);
    values_->ids.push_back(id);
    if (is_new) distinct_bytes_ += value.size();
    if (values_->ids.size() > kMostValues || distinct_bytes_ > kMostDistinctBytes) Overflow();
  } catch (const Error&) {
    Overflow();  // Its budget has only memory to run out of.
  }
}

std::optional<Period> PeriodFinder::Find() {
  try {
    if (values_) return BestPeriod(values_->ids, budget_);
  } catch (const Error&) {
    Overflow();
  }
  return std::nullopt;
}

void PeriodFinder::Overflow() {
  values_.reset();
  overflowed_ = true;
}

}  // namespace zermelo
