#include "core/rules/runtime/runtime.h"

#include <tuple>
#include <utility>

#include "core/rules/runtime/integers.h"
#include "core/rules/runtime/layout.h"
#include "core/rules/runtime/sequences.h"
#include "core/rules/runtime/sets.h"
#include "core/rules/runtime/strings.h"

namespace zermelo::rules {
namespace {

// Calls `kFunction` with as many of the Words as it takes.
template <auto kFunction>
Word Adapt(Runtime& runtime, Word a, Word b, Word c, Word d) {
  if constexpr (requires { kFunction(runtime, a); }) {
    return kFunction(runtime, a);
  } else if constexpr (requires { kFunction(runtime, a, b); }) {
    return kFunction(runtime, a, b);
  } else if constexpr (requires { kFunction(runtime, a, b, c); }) {
    return kFunction(runtime, a, b, c);
  } else {
    return kFunction(runtime, a, b, c, d);
  }
}

constexpr auto MakeRoutines() noexcept {
  using enum Routine;
  const std::initializer_list<std::pair<Routine, RoutineFunction>> entries = {
      {kPower, Adapt<Power>},
      {kPowerMod, Adapt<PowerMod>},
      {kGcd, Adapt<Gcd>},
      {kLcm, Adapt<Lcm>},
      {kIsqrt, Adapt<Isqrt>},
      {kComb, Adapt<Comb>},
      {kFactorial, Adapt<Factorial>},
      {kBitLength, Adapt<BitLength>},
      {kBitCount, Adapt<BitCount>},
      {kIsPrime, Adapt<TestPrime>},
      {kAppend, Adapt<Append>},
      {kExtend, Adapt<Extend>},
      {kRefill, Adapt<Refill>},
      {kPop, Adapt<Pop>},
      {kSetItem, Adapt<SetItem>},
      {kPut, Adapt<Put>},
      {kCopy, Adapt<CopyAs>},
      {kConcat, Adapt<Concat>},
      {kRepeat, Adapt<Repeat>},
      {kSlice, Adapt<Slice>},
      {kSort, Adapt<Sort>},
      {kFind, Adapt<Find>},
      {kCount, Adapt<Count>},
      {kUnpack, Adapt<CheckUnpacking>},
      {kRangeLength, Adapt<RangeLength>},
      {kRangeContains, Adapt<RangeContains>},
      {kRangeToList, Adapt<RangeToList>},
      {kRangeItem, Adapt<RangeItem>},
      {kSetOf, Adapt<SetOf>},
      {kToSet, Adapt<ToSet>},
      {kSetSize, Adapt<SetSize>},
      {kSetSum, Adapt<SetSum>},
      {kSetContains, Adapt<SetContains>},
      {kUnion, Adapt<Union>},
      {kIntersection, Adapt<Intersection>},
      {kDifference, Adapt<Difference>},
      {kSymmetricDifference, Adapt<SymmetricDifference>},
      {kChr, Adapt<Chr>},
      {kOrd, Adapt<Ord>},
      {kParseInt, Adapt<ParseInt>},
      {kFindText, Adapt<FindText>},
      {kCountText, Adapt<CountText>},
      {kJoin, Adapt<Join>},
      {kStr, Adapt<Str>},
      {kFormat, Adapt<Format>},
      {kStore, Adapt<Store>},
  };
  std::remove_const_t<decltype(kRoutines)> table{};
  for (const auto& [routine, function] : entries) table[static_cast<size_t>(routine)] = function;
  return table;
}

}  // namespace

constinit const decltype(kRoutines) kRoutines = MakeRoutines();

}  // namespace zermelo::rules
