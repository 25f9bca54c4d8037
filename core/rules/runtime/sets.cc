#include "core/rules/runtime/sets.h"

#include <algorithm>
#include <optional>

#include "core/rules/limits.h"
#include "core/rules/runtime/integers.h"
#include "core/rules/runtime/sequences.h"

namespace zermelo::rules {
namespace {

constexpr auto kLess = [](Word a, Word b) { return IntLess(a, b); };

bool FitsMask(Word n) { return IsImmediate(n) && n < Small(kSmallSetEnd); }

Word BitOf(Word n) { return Word{2} << SmallValue(n); }

std::optional<Word> MaskOf(std::span<const Word> members) {
  Word mask = 0;
  for (const Word n : members) {
    if (!FitsMask(n)) return std::nullopt;
    mask |= BitOf(n);
  }
  return mask;
}

// Which members a combination of two sets keeps.
struct Kept {
  bool only_left, both, only_right;
};

Word Combine(Runtime& runtime, Word a, Word b, Kept kept) {
  const Members left(a);
  const Members right(b);
  std::span<const Word> x = left.span();
  std::span<const Word> y = right.span();
  const size_t most = x.size() + (kept.only_right ? y.size() : 0);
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
      take(x, kept.only_left);
    } else if (x.empty() || IntLess(y[0], x[0])) {
      take(y, kept.only_right);
    } else {
      take(x, kept.both);
      take(y, false);
    }
  }
  return FinishSet(result);
}

}  // namespace

Word FinishSet(const Object& members) { return MaskOf(members.span()).value_or(WordOf(members)); }

Word SetOf(Runtime& runtime, Word n) {
  return FitsMask(n) ? BitOf(n) : runtime.heap.Copy(Object::Kind::kSet, {&n, 1});
}

Word ToSet(Runtime& runtime, Word sequence) {
  if (const std::optional<Word> mask = MaskOf(ItemsOf(sequence))) return *mask;
  if (Find(runtime, sequence, kNone) != Small(-1)) throw Fault("a set cannot hold None");
  const Word set = runtime.heap.Copy(Object::Kind::kSet, ItemsOf(sequence));
  Sort(runtime, set, Bool(false));
  const auto repeats =
      std::ranges::unique(ItemsOf(set), [&](Word a, Word b) { return Equal(runtime, a, b); });
  ObjectOf(set).size -= static_cast<uint32_t>(repeats.size());
  return set;
}

Word SetSize(Runtime& /*runtime*/, Word set) {
  return IsImmediate(set) ? Small(std::popcount(set)) : Small(ObjectOf(set).size);
}

Word SetSum(Runtime& runtime, Word set) {
  const Members members(set);
  Word total = 0;
  for (const Word member : members.span()) total = Add(runtime, total, member);
  return total;
}

Word SetContains(Runtime& /*runtime*/, Word set, Word n) {
  if (IsImmediate(set)) return Bool(FitsMask(n) && (set & BitOf(n)) != 0);
  return Bool(n != kNone && std::ranges::binary_search(ItemsOf(set), n, kLess));
}

Word Union(Runtime& runtime, Word a, Word b) {
  return IsImmediate(a | b) ? a | b : Combine(runtime, a, b, {true, true, true});
}

Word Intersection(Runtime& runtime, Word a, Word b) {
  return IsImmediate(a | b) ? a & b : Combine(runtime, a, b, {false, true, false});
}

Word Difference(Runtime& runtime, Word a, Word b) {
  return IsImmediate(a | b) ? a & ~b : Combine(runtime, a, b, {true, false, false});
}

Word SymmetricDifference(Runtime& runtime, Word a, Word b) {
  return IsImmediate(a | b) ? a ^ b : Combine(runtime, a, b, {true, false, true});
}

}  // namespace zermelo::rules
