// The total order in which a set keeps its members. Values fall into families, such that equal
// values are of one family. The families are in a fixed order, and each has an order of its own.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "core/base/budget.h"
#include "core/rules/ir/program.h"
#include "core/rules/runtime/calls.h"
#include "core/rules/runtime/classes/classes.h"
#include "core/rules/runtime/containers/compare.h"
#include "core/rules/runtime/containers/dicts.h"
#include "core/rules/runtime/containers/iteration.h"
#include "core/rules/runtime/containers/sets.h"
#include "core/rules/runtime/numbers/numbers.h"
#include "core/rules/runtime/objects.h"

namespace zermelo::rules {
namespace {

// Most families are kinds of Object, by their numbers. These are the others.
constexpr int kTaggedFamily = -1;
constexpr int kOwnEqualityFamily = static_cast<int>(Object::Kind::kMoved);

template <typename T>
int RankScalars(T a, T b) {
  if (a == b) return 0;
  return a < b ? -1 : 1;
}

// Of a Plain value.
int RankFamily(const Runtime& runtime, Word value) {
  if (IsNumberOrComplex(value)) return static_cast<int>(Object::Kind::kBigInt);
  if (IsSet(value)) return static_cast<int>(Object::Kind::kSet);
  if (!IsObject(value)) return kTaggedFamily;
  if (HasDefinedClass(value) && FindSpecial(runtime, value, "__eq__") != kUnset) {
    return kOwnEqualityFamily;
  }
  return static_cast<int>(ObjectOf(value).kind);
}

int RankItems(Runtime& runtime, std::span<const Word> x, std::span<const Word> y) {
  const size_t shared = std::min(x.size(), y.size());
  if (shared > kShortSequence) runtime.budget.Poll();
  for (size_t i = 0; i < shared; ++i) {
    if (x[i] == y[i]) continue;
    if (IsImmediate(x[i] | y[i])) return RankScalars(Signed(x[i]), Signed(y[i]));
    const Nested nested(runtime);
    if (const int order = Rank(runtime, x[i], y[i]); order != 0) return order;
  }
  return RankScalars(x.size(), y.size());
}

// A nan comes last.
int RankNumbers(Word a, Word b) {
  if (const std::optional<int> order = CompareNumbers(a, b)) return *order;
  const auto is_nan = [](Word number) { return IsFloat(number) && std::isnan(FloatValue(number)); };
  return RankScalars(is_nan(a), is_nan(b));
}

// A sequence that is the same for equal dicts, or for equal ranges.
Word RankedForm(Runtime& runtime, Word value) {
  if (IsDict(value)) {
    const Object& pairs = ListOfItems(runtime, NewRecord(runtime, Class::kItems, {value}));
    SortByRank(runtime, pairs.span());
    return WordOf(pairs);
  }
  const std::span<const Word> range = ItemsOf(value);
  const Word length = RangeLength(runtime, range[0], range[1], range[2]);
  return NewTuple(runtime,
                  {length, length == 0 ? 0 : range[0], IntLess(Small(1), length) ? range[2] : 0});
}

// Of one class.
int RankInstances(Runtime& runtime, Word a, Word b) {
  if (FlavourOf(runtime, ObjectOf(a).subclass) == Flavour::kDataclass) {
    return RankItems(runtime, DataclassFields(runtime, a), DataclassFields(runtime, b));
  }
  return RankScalars(ItemsOf(a)[0], ItemsOf(b)[0]);
}

int RankWithOwnEquality(Runtime& runtime, Word a, Word b) {
  if (EqualAsKeys(runtime, a, b)) return 0;
  const auto hash_and_class = [&](Word value) {
    const Word method = FindSpecial(runtime, value, "__hash__");
    const uint64_t hash = method == kUnset || method == kNone ? 0 : HashOf(runtime, value);
    return std::pair(static_cast<int64_t>(hash), ClassOf(runtime, value));
  };
  if (const int order = RankScalars(hash_and_class(a), hash_and_class(b)); order != 0) return order;
  if (Is(a, Object::Kind::kInstance)) {
    if (const int order = RankItems(runtime, AttributesOf(a), AttributesOf(b)); order != 0) {
      return order;
    }
  }
  return RankItems(runtime, ItemsOf(a), ItemsOf(b));
}

// Addresses change, so nothing orders two values that differ only in identity.
int RankFunctions(Runtime& runtime, Word a, Word b) {
  if (const int order = RankScalars(FunctionOf(a).index, FunctionOf(b).index); order != 0) {
    return order;
  }
  if (EqualAsKeys(runtime, a, b)) return 0;
  throw Fault(fmt::format("a set cannot hold two {}s that come from the same code; use a list",
                          TypeName(runtime, a)));
}

int RankInFamily(Runtime& runtime, Object::Kind family, Word a, Word b) {
  using enum Object::Kind;
  switch (family) {
    case kBigInt:
      if (const int order = RankNumbers(RealPart(a), RealPart(b)); order != 0) return order;
      return RankNumbers(ImaginaryPart(a), ImaginaryPart(b));
    case kSet:
      return RankItems(runtime, Members(a).span(), Members(b).span());
    case kRange:
    case kDict:
      return RankItems(runtime, ItemsOf(RankedForm(runtime, a)), ItemsOf(RankedForm(runtime, b)));
    case kFunction:
    case kCoroutine:
      return RankFunctions(runtime, a, b);
    case kList:
    case kInstance:
    case kRecord:
      if (ObjectOf(a).subclass != ObjectOf(b).subclass) {
        return RankScalars(ObjectOf(a).subclass, ObjectOf(b).subclass);
      }
      if (family == kInstance) return RankInstances(runtime, a, b);
      [[fallthrough]];
    default:
      return RankItems(runtime, ItemsOf(a), ItemsOf(b));
  }
}

}  // namespace

int Rank(Runtime& runtime, Word a, Word b) {
  if (a == b) return 0;
  if (IsImmediate(a | b)) return RankScalars(Signed(a), Signed(b));
  if (Is(a, Object::Kind::kTuple) && Is(b, Object::Kind::kTuple) && !HasDefinedClass(a) &&
      !HasDefinedClass(b)) {
    return RankItems(runtime, ItemsOf(a), ItemsOf(b));
  }
  a = Plain(runtime, a);
  b = Plain(runtime, b);
  const int family = RankFamily(runtime, a);
  if (const int order = RankScalars(family, RankFamily(runtime, b)); order != 0) return order;
  if (family == kTaggedFamily) return RankScalars(a, b);
  const Nested nested(runtime);
  if (family == kOwnEqualityFamily) return RankWithOwnEquality(runtime, a, b);
  return RankInFamily(runtime, static_cast<Object::Kind>(family), a, b);
}

}  // namespace zermelo::rules
