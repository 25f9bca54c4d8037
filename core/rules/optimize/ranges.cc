#include "core/rules/optimize/ranges.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <optional>
#include <vector>

#include "core/rules/ir/operands.h"
#include "core/rules/optimize/liveness.h"

namespace zermelo::rules {
namespace {

constexpr int64_t kFar = IntRange::kFar;
constexpr int64_t kMostUnpolledTurns = 1 << 16;

bool IsBounded(IntRange range) { return range.low > -kFar && range.high < kFar; }

IntRange Hull(IntRange a, IntRange b) { return {std::min(a.low, b.low), std::max(a.high, b.high)}; }

IntRange Clamped(__int128_t low, __int128_t high) {
  return {static_cast<int64_t>(std::clamp<__int128_t>(low, -kFar, kFar - 1)),
          static_cast<int64_t>(std::clamp<__int128_t>(high, -kFar + 1, kFar))};
}

IntRange RangeOfSum(IntRange a, IntRange b) {
  return Clamped(std::min(a.low, b.low) == -kFar ? -kFar : __int128_t{a.low} + b.low,
                 std::max(a.high, b.high) == kFar ? kFar : __int128_t{a.high} + b.high);
}

IntRange RangeOfArithmetic(Op op, IntRange a, IntRange b) {
  if (op == Op::kAdd) return RangeOfSum(a, b);
  if (op == Op::kSubtract) return RangeOfSum(a, {-b.high, -b.low});
  if (op == Op::kModulo && b.low > 0) return {0, b.high == kFar ? kFar : b.high - 1};
  if (op == Op::kAnd && b.low >= 0) return {0, b.high};
  if (op == Op::kAnd && a.low >= 0) return {0, a.high};
  if (!IsBounded(a) || !IsBounded(b)) return {};
  const bool are_natural = a.low >= 0 && b.low >= 0;
  if ((op == Op::kOr || op == Op::kXor) && are_natural)
    return Clamped(0, std::bit_ceil(static_cast<uint64_t>(std::max(a.high, b.high)) + 1) - 1);
  if (op == Op::kShiftRight && are_natural) return {0, a.high >> std::min<int64_t>(b.low, 62)};
  if (op == Op::kShiftLeft && are_natural && b.high < 62)
    return Clamped(a.low, __int128_t{a.high} << b.high);
  if (op == Op::kDivide && b.low > 0) {
    return {a.low < 0 ? a.low : a.low / b.high, std::max<int64_t>(a.high, 0) / b.low};
  }
  if (op != Op::kMultiply) return {};
  const auto [low, high] = std::minmax({__int128_t{a.low} * b.low, __int128_t{a.low} * b.high,
                                        __int128_t{a.high} * b.low, __int128_t{a.high} * b.high});
  return Clamped(low, high);
}

// Of an int, or of all those in nested lists and tuples. It looks at no more than `allowance`.
IntRange RangeOfConstant(Word word, size_t& allowance) {
  if (IsImmediate(word)) return Clamped(SmallValue(word), SmallValue(word));
  if (!IsListOrTuple(word) || ObjectOf(word).size >= allowance) return {};
  allowance -= ObjectOf(word).size + 1;
  IntRange range = {0, 0};
  for (const Word item : ItemsOf(word)) {
    const bool is_deep = IsListOrTuple(item) && std::ranges::any_of(ItemsOf(item), IsObject);
    range = Hull(range, is_deep ? IntRange() : RangeOfConstant(item, allowance));
  }
  return range;
}

class RangeFinder {
 public:
  RangeFinder(Function& function, const Assumptions& assumptions)
      : function_(function),
        is_entry_(!assumptions.arguments.empty()),
        is_written_(WrittenRegisters(function)) {
    Ranges& start = at_target_[0] = assumptions.arguments;
    start.resize(function.arguments);
    for (Register reg = function.arguments; reg < function.frame.size(); ++reg) {
      size_t allowance = size_t{1} << 20;
      start.push_back(is_written_[reg] ? kNoValue
                                       : RangeOfConstant(function.frame[reg], allowance));
    }
  }

  void Run() {
    while (Sweep(/*marks=*/false)) {
    }
    Sweep(/*marks=*/true);
  }

 private:
  // By register. A list that cannot change has the range of its items.
  using Ranges = std::vector<IntRange>;
  static constexpr IntRange kNoValue = {kFar, -kFar};

  // Returns whether the ranges at the head of a loop have grown.
  bool Sweep(bool marks) {
    bool has_grown = false;
    std::optional<Ranges> ranges;
    for (uint32_t at = 0; at < function_.code.size(); ++at) {
      if (const auto target = at_target_.find(at); target != at_target_.end()) {
        if (ranges) Join(*ranges, at, /*widens=*/false);
        ranges = target->second;
      }
      if (!ranges) continue;
      Instruction& in = function_.code[at];
      if (HasTarget(in.op)) {
        Ranges taken = *ranges;
        Narrow(in, /*jumps=*/true, taken);
        Narrow(in, /*jumps=*/false, *ranges);
        has_grown |= Join(taken, in.e, /*widens=*/in.e <= at) && in.e <= at;
      }
      if (marks) Mark(at, *ranges);
      if (in.op == Op::kNext) (*ranges)[in.c] = {0, kFar};
      if (HasResult(in.op)) (*ranges)[in.a] = ResultOf(in, *ranges);
      if (!FallsThrough(in.op)) ranges.reset();
    }
    return has_grown;
  }

  bool Join(const Ranges& ranges, uint32_t at, bool widens) {
    const auto [target, is_new] = at_target_.try_emplace(at, ranges);
    bool has_grown = is_new;
    for (size_t reg = 0; reg < ranges.size(); ++reg) {
      IntRange& old = target->second[reg];
      const IntRange both = Hull(old, ranges[reg]);
      has_grown |= both.low < old.low || both.high > old.high;
      if (both.low < old.low) old.low = widens ? -kFar : both.low;
      if (both.high > old.high) old.high = widens ? kFar : both.high;
    }
    return has_grown;
  }

  void Narrow(const Instruction& test, bool jumps, Ranges& ranges) const {
    if (test.op != Op::kJumpIfLess && test.op != Op::kJumpIfAtMost) return;
    if (function_.kinds[test.b] != Kind::kInt || function_.kinds[test.c] != Kind::kInt) return;
    IntRange& less = ranges[jumps ? test.b : test.c];
    IntRange& more = ranges[jumps ? test.c : test.b];
    const int64_t gap = (test.op == Op::kJumpIfLess) == jumps ? 1 : 0;
    if (less.low > less.high || more.low > more.high) return;
    // On a way that is never taken, a range keeps one value.
    if (more.high < kFar) less.high = std::max(less.low, std::min(less.high, more.high - gap));
    if (less.low > -kFar) more.low = std::min(more.high, std::max(more.low, less.low + gap));
    less = Clamped(less.low, less.high);
    more = Clamped(more.low, more.high);
  }

  static IntRange RangeIn(const Ranges& ranges, Register reg) {
    return ranges[reg].low > ranges[reg].high ? IntRange() : ranges[reg];
  }

  static IntRange ResultOf(const Instruction& in, const Ranges& ranges) {
    if (IsArithmetic(in.op))
      return RangeOfArithmetic(in.op, RangeIn(ranges, in.b), RangeIn(ranges, in.c));
    if (in.op == Op::kCopy || in.op == Op::kItem || in.op == Op::kNext || in.op == Op::kMember)
      return RangeIn(ranges, in.b);
    if (in.op != Op::kRoutine) return {};
    if (in.routine == Routine::kBoolToInt) return {0, 1};
    if (in.routine == Routine::kBitCount && IsBounded(RangeIn(ranges, in.b))) return {0, 62};
    const int64_t most = RangeIn(ranges, in.b).high;
    if (in.routine != Routine::kIsqrt || most == kFar) return {};
    return {0,
            1 + static_cast<int64_t>(std::sqrt(static_cast<double>(std::max<int64_t>(most, 0))))};
  }

  void Mark(uint32_t at, const Ranges& ranges) {
    Instruction& in = function_.code[at];
    if (in.op == Op::kLoop && is_entry_ && IsShortLoop(at, ranges)) in.op = Op::kJump;
    if (in.op == Op::kItem || in.op == Op::kNext || in.op == Op::kMember) {
      const Word table = function_.frame[in.b];
      const bool has_ints =
          function_.kinds[in.a] == Kind::kInt || (!is_written_[in.b] && IsListOrTuple(table) &&
                                                  std::ranges::all_of(ItemsOf(table), IsImmediate));
      in.d = has_ints && IsBounded(RangeIn(ranges, in.b)) ? kSmallItem : 0;
    }
    if (in.op < Op::kAdd || in.op > Op::kModulo) return;
    const IntRange b = RangeIn(ranges, in.b);
    const IntRange c = RangeIn(ranges, in.c);
    const bool is_natural = in.op < Op::kDivide || (b.low >= 0 && c.low > 0);
    if (IsBounded(b) && IsBounded(c) && IsBounded(ResultOf(in, ranges)) && is_natural)
      in.d = kExact;
  }

  // Whether each turn ends by stepping a variable, which has few values.
  bool IsShortLoop(uint32_t end, const Ranges& ranges) const {
    const std::vector<Instruction>& code = function_.code;
    for (uint32_t at = 0; at < code.size(); ++at) {
      const bool goes_back = HasTarget(code[at].op) && code[at].e <= at;
      if (goes_back && at != end && code[at].e <= end && at >= code[end].e) return false;
    }
    for (uint32_t at = end; !at_target_.contains(at) && code[at - 1].op == Op::kCopy; --at) {
      const Instruction& copy = code[at - 1];
      const auto sets = [&](const Instruction& in) { return HasResult(in.op) && in.a == copy.b; };
      if (std::ranges::count_if(code, sets) != 1) continue;
      const Instruction& step = *std::ranges::find_if(code, sets);
      if ((step.op != Op::kAdd && step.op != Op::kSubtract) || step.b != copy.a) continue;
      const IntRange stride = RangeIn(ranges, step.c);
      const IntRange values = RangeIn(ranges, copy.a);
      if ((stride.low > 0 || stride.high < 0) && IsBounded(values) &&
          values.high - values.low <= kMostUnpolledTurns) {
        return true;
      }
    }
    return false;
  }

  Function& function_;
  const bool is_entry_;
  const std::vector<bool> is_written_;
  std::map<uint32_t, Ranges> at_target_;
};

}  // namespace

void RemoveNeedlessChecks(Function& function, const Assumptions& assumptions) {
  if (IsSmallEnoughToAnalyse(function)) RangeFinder(function, assumptions).Run();
}

}  // namespace zermelo::rules
