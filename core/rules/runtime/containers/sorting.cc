// A stable merge sort. The rules may give an order that contradicts itself, so no loop relies on
// the answers to stay in bounds, as those of the standard library do.

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/base/budget.h"
#include "core/rules/runtime/containers/compare.h"
#include "core/rules/runtime/hot/sequences.h"
#include "core/rules/runtime/objects.h"
#include "core/rules/runtime/operators.h"
#include "core/rules/syntax/source.h"

namespace zermelo::rules {
namespace {

std::span<Word> SortingSpace(Runtime& runtime, size_t size) {
  return {runtime.heap.Allocate(size), size};
}

// `spare` has room for half of the items.
template <typename Precedes>
void MergeSortWith(Runtime& runtime, std::span<Word> items, Word* spare, Precedes precedes) {
  constexpr size_t kMostInserted = 8;
  if (items.size() <= kMostInserted) {
    for (size_t sorted = 1; sorted < items.size(); ++sorted) {
      for (size_t at = sorted; at > 0 && precedes(items[at], items[at - 1]); --at) {
        std::swap(items[at], items[at - 1]);
      }
    }
    return;
  }
  const size_t half = items.size() / 2;
  MergeSortWith(runtime, items.first(half), spare, precedes);
  MergeSortWith(runtime, items.subspan(half), spare, precedes);
  if (!precedes(items[half], items[half - 1])) return;
  CopyWords(items.first(half), spare);
  size_t right = half;
  for (size_t left = 0, out = 0; left < half; ++out) {
    runtime.budget.Poll();
    const bool takes_right = right < items.size() && precedes(items[right], spare[left]);
    items[out] = takes_right ? items[right++] : spare[left++];
  }
}

template <typename Precedes>
void MergeSortWords(Runtime& runtime, std::span<Word> items, Precedes precedes) {
  MergeSortWith(runtime, items, SortingSpace(runtime, items.size() / 2).data(), precedes);
}

// Does nothing, and returns false, unless all are immediates and so few that it need not poll.
bool SortImmediates(std::span<Word> items, bool reverse) {
  constexpr size_t kMostUnpolled = size_t{1} << 16;
  if (items.size() > kMostUnpolled || !std::ranges::all_of(items, IsImmediate)) return false;
  const auto precedes = [](Word a, Word b) { return Signed(a) < Signed(b); };
  if (!std::ranges::is_sorted(items, precedes)) std::ranges::sort(items, precedes);
  if (reverse) std::ranges::reverse(items);
  return true;
}

// The rules may change a list while it is sorted. Its old storage lasts until the routine ends.
void SortListByKeys(Runtime& runtime, const Object& list, std::span<const Word> keys,
                    bool reverse) {
  const std::span<Word> items = list.span();
  if (keys.size() == items.size()) SortByKeys(runtime, items, keys, reverse);
  if (list.items != items.data() || list.size != keys.size()) {
    throw Fault("the list changed while it was being sorted");
  }
}

}  // namespace

void SortByKeys(Runtime& runtime, std::span<Word> items, std::span<const Word> keys, bool reverse) {
  runtime.budget.Poll();
  const auto precedes = [&runtime, reverse](Word a, Word b) {
    return reverse ? Less(runtime, b, a) : Less(runtime, a, b);
  };
  if (keys.data() == items.data()) {
    if (!SortImmediates(items, reverse)) MergeSortWords(runtime, items, precedes);
    return;
  }
  const std::span<Word> order = SortingSpace(runtime, items.size());
  std::iota(order.begin(), order.end(), Word{0});
  MergeSortWords(runtime, order, [&](Word a, Word b) { return precedes(keys[a], keys[b]); });
  for (Word& entry : order) entry = items[entry];
  CopyWords(order, items.data());
}

void SortByRank(Runtime& runtime, std::span<Word> items) {
  runtime.budget.Poll();
  if (SortImmediates(items, /*reverse=*/false)) return;
  MergeSortWords(runtime, items, [&](Word a, Word b) { return Rank(runtime, a, b) < 0; });
}

void SortAnything(Runtime& runtime, const Object& list, bool reverse) {
  SortListByKeys(runtime, list, list.span(), reverse);
}

Word SortBy(Runtime& runtime, Word list, Word keys, Word reverse) {
  const bool is_falling = IsTrue(runtime, reverse);
  RequireWritable(ObjectOf(list));
  SortListByKeys(runtime, ObjectOf(list), ItemsOf(keys), is_falling);
  return list;
}

}  // namespace zermelo::rules
