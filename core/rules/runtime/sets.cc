// The cases of hot/sets.h in which a set is not a mask.

#include "core/rules/runtime/sets.h"

#include <algorithm>

#include "core/rules/limits.h"
#include "core/rules/runtime/integers.h"

namespace zermelo::rules {

Word CombineSets(Runtime& runtime, Combination how, Word a, Word b) {
  using enum Combination;
  const bool keeps_left = how != kIntersection;
  const bool keeps_both = how == kUnion || how == kIntersection;
  const bool keeps_right = how == kUnion || how == kSymmetricDifference;
  runtime.budget.Poll();
  const Members left(a);
  const Members right(b);
  std::span<const Word> x = left.span();
  std::span<const Word> y = right.span();
  const size_t most = x.size() + (keeps_right ? y.size() : 0);
  Object& result = runtime.heap.New(Object::Kind::kSet, std::min(most, kMostItems));
  result.size = 0;
  const auto take = [&](std::span<const Word>& from, bool keep) {
    if (keep) {
      if (most > kMostItems) CheckItemCount(result.size + 1);
      result.items[result.size++] = from[0];
    }
    from = from.subspan(1);
  };
  while (!x.empty() || !y.empty()) {
    if (y.empty() || (!x.empty() && IntLess(x[0], y[0]))) {
      take(x, keeps_left);
    } else if (x.empty() || IntLess(y[0], x[0])) {
      take(y, keeps_right);
    } else {
      take(x, keeps_both);
      take(y, false);
    }
  }
  return FinishSet(result);
}

Word SortIntoSet(Runtime& runtime, const Object& sequence) {
  if (Find(runtime, sequence, kNone) != -1) throw Fault("a set cannot hold None");
  Object& set = Sort(runtime, runtime.heap.Copy(Object::Kind::kSet, sequence.span()), Bool(false));
  set.size -= static_cast<uint32_t>(std::ranges::unique(set.span(), IntEqual<Word>).size());
  return WordOf(set);
}

Word SumMembers(Runtime& runtime, const Object& set) {
  runtime.budget.Poll();
  Word total = 0;
  for (const Word member : set.span()) total = Add(runtime, total, member);
  return total;
}

bool HasMember(const Object& set, Word n) {
  return n != kNone && std::ranges::binary_search(set.span(), n, IntLess<Word>);
}

}  // namespace zermelo::rules
