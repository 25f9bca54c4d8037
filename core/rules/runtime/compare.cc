#include "core/rules/runtime/hot/compare.h"

#include <algorithm>
#include <string>

#include "core/rules/runtime/integers.h"
#include "core/rules/runtime/sequences.h"

namespace zermelo::rules {
namespace {

bool RangesEqual(Runtime& runtime, std::span<const Word> a, std::span<const Word> b) {
  const Word length = RangeLength(runtime, a[0], a[1], a[2]);
  return Equal(runtime, length, RangeLength(runtime, b[0], b[1], b[2])) &&
         (length == 0 ||
          (Equal(runtime, a[0], b[0]) && (length == Small(1) || Equal(runtime, a[2], b[2]))));
}

bool IsListOrTuple(const Object& object) {
  return object.kind == Object::Kind::kList || object.kind == Object::Kind::kTuple;
}

bool IsInt(Word value) {
  return IsImmediate(value) || ObjectOf(value).kind == Object::Kind::kBigInt;
}

}  // namespace

bool ObjectsEqual(Runtime& runtime, Word a, Word b) {
  const Object& x = ObjectOf(a);
  const Object& y = ObjectOf(b);
  if (x.kind != y.kind && IsListOrTuple(x) && IsListOrTuple(y)) {
    throw Fault(std::string(kListAgainstTuple));
  }
  if (x.kind != y.kind || x.size != y.size || x.negative != y.negative) return false;
  runtime.budget.Poll();
  if (x.kind == Object::Kind::kBigInt) return std::ranges::equal(x.span(), y.span());
  if (x.kind == Object::Kind::kRange) return RangesEqual(runtime, x.span(), y.span());
  return std::ranges::equal(x.span(), y.span(),
                            [&](Word p, Word q) { return Equal(runtime, p, q); });
}

int Order(Runtime& runtime, Word a, Word b) {
  if (a == b) return 0;
  if (IsImmediate(a | b)) return Signed(a) < Signed(b) ? -1 : 1;
  if (a == kNone || b == kNone) throw Fault("None cannot be ordered; test for it first");
  if (IsInt(a)) return CompareBigInts(a, b);
  runtime.budget.Poll();
  const std::span<const Word> x = ItemsOf(a);
  const std::span<const Word> y = ItemsOf(b);
  for (size_t i = 0; i < std::min(x.size(), y.size()); ++i) {
    if (x[i] == y[i]) continue;
    if (const int order = Order(runtime, x[i], y[i]); order != 0) return order;
  }
  return static_cast<int>(x.size()) - static_cast<int>(y.size());
}

bool ObjectIsTrue(Word value) {
  if (!IsObject(value)) return false;
  const std::span<const Word> items = ItemsOf(value);
  if (ObjectOf(value).kind != Object::Kind::kRange) return !items.empty();
  return IsNegative(items[2]) ? IntLess(items[1], items[0]) : IntLess(items[0], items[1]);
}

}  // namespace zermelo::rules
