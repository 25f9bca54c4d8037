#include "core/rules/optimize/reverse_loops.h"

#include <algorithm>
#include <vector>

#include "core/rules/ir/operands.h"
#include "core/rules/optimize/effects.h"
#include "core/rules/optimize/insertion.h"
#include "core/rules/optimize/liveness.h"

namespace zermelo::rules {
namespace {

// The places of a loop's first test, its body and its kLoop. The counter is stepped just before
// that.
struct RangeLoop {
  uint32_t top;
  uint32_t body;
  uint32_t end;
  Register counter;
  Register stop;
  Register step;
};

std::optional<RangeLoop> RangeLoopEndingAt(const Function& function, uint32_t end) {
  const std::vector<Instruction>& code = function.code;
  if (code[end].op != Op::kLoop || code[end].e + 2 > end) return std::nullopt;
  const Instruction& stepping = code[end - 1];
  if (stepping.op != Op::kAdd || stepping.a != stepping.b) return std::nullopt;
  RangeLoop loop = {.top = code[end].e, .end = end, .counter = stepping.a, .step = stepping.c};
  // The stop, if the instruction leaves the loop when the counter has passed that.
  const auto stop_at = [&](uint32_t at, bool is_rising) -> std::optional<Register> {
    const Instruction& test = code[at];
    const bool leaves = test.op == Op::kJumpIfAtMost && (test.e > end || test.e < loop.top);
    if (!leaves || (is_rising ? test.c : test.b) != loop.counter) return std::nullopt;
    return is_rising ? test.b : test.c;
  };
  const Word step = function.frame[loop.step];
  const Instruction& first = code[loop.top];
  std::optional<Register> stop;
  if (IsImmediate(step) && step != 0) {
    stop = stop_at(loop.top, SmallValue(step) > 0);
    loop.body = loop.top + 1;
  } else if (loop.top + 4 < end && first.op == Op::kJumpIfLess && first.b == loop.step &&
             function.frame[first.c] == Small(0) && first.e == loop.top + 3 &&
             code[loop.top + 2].op == Op::kJump && code[loop.top + 2].e == loop.top + 4 &&
             stop_at(loop.top + 1, true) == stop_at(loop.top + 3, false)) {
    stop = stop_at(loop.top + 1, true);
    loop.body = loop.top + 4;
  }
  if (!stop) return std::nullopt;
  loop.stop = *stop;
  return loop;
}

bool HasIndependentTurns(const Function& function, const RangeLoop& loop) {
  const Liveness liveness(function);

  const auto is_carried = [&](Register reg) { return liveness.IsLiveBefore(loop.top, reg); };
  bool makes_moves = false;
  for (uint32_t at = 0; at < function.code.size(); ++at) {
    const Instruction& in = function.code[at];
    const bool jumps = HasTarget(in.op);
    if (at < loop.top || at > loop.end) {
      if (jumps && in.e > loop.top && in.e <= loop.end) return false;
    } else if (at >= loop.body && at + 1 < loop.end) {
      const bool is_plain = jumps || in.op == Op::kMove || in.op == Op::kFailIfSame ||
                            in.op == Op::kFail || EffectOf(in) != Effect::kAnything;
      if (!is_plain || in.op == Op::kReturn || (jumps && (in.e < loop.body || in.e >= loop.end)))
        return false;
      if (HasResult(in.op) && is_carried(in.a)) return false;
      if (in.op == Op::kNext && is_carried(in.c)) return false;
      if (in.op == Op::kNext && function.kinds[in.b] == Kind::kSet && is_carried(in.b))
        return false;
      makes_moves = makes_moves || in.op == Op::kMove;
    }
  }
  return makes_moves;
}

void Mirror(Function& function, const RangeLoop& loop) {
  const auto add_int = [&](Word first = kUnset) { return function.AddRegister(Kind::kInt, first); };
  const Register mirrored = add_int();
  for (uint32_t at = loop.body; at + 1 < loop.end; ++at) {
    Instruction& in = function.code[at];
    for (const auto field : InputFields(in.op)) {
      if (in.*field == loop.counter) in.*field = mirrored;
    }
    if (HasList(in.op))
      std::ranges::replace(std::span(function.lists).subspan(in.c, in.d), loop.counter, mirrored);
  }
  const Register length = add_int();
  const Register steps = add_int();
  const Register reach = add_int();
  const Register last = add_int();
  const Register ends = add_int();
  const Register unset = function.AddRegister(Kind::kMixed);
  InsertBefore(function, loop.body, loop.body, loop.end,
               {{.op = Op::kSubtract, .a = mirrored, .b = ends, .c = loop.counter}});
  InsertBefore(
      function, loop.top, loop.top, loop.end + 1,
      {{Op::kRoutine, Routine::kRangeLength, 0, length, loop.counter, loop.stop, loop.step, unset},
       {.op = Op::kSubtract, .a = steps, .b = length, .c = add_int(Small(1))},
       {.op = Op::kMultiply, .a = reach, .b = steps, .c = loop.step},
       {.op = Op::kAdd, .a = last, .b = loop.counter, .c = reach},
       {.op = Op::kAdd, .a = ends, .b = loop.counter, .c = last}});
}

}  // namespace

// A loop around one that has been taken is left as it is.
std::optional<Function> ReverseLoops(const Function& function) {
  if (!function.handlers.empty() || !IsSmallEnoughToAnalyse(function)) return std::nullopt;
  Function reversed = function;
  uint32_t taken_to = 0;
  for (uint32_t end = 0; end < reversed.code.size(); ++end) {
    const std::optional<RangeLoop> loop = RangeLoopEndingAt(reversed, end);
    if (!loop || loop->top < taken_to || !HasIndependentTurns(reversed, *loop)) continue;
    const size_t before = reversed.code.size();
    Mirror(reversed, *loop);
    taken_to = end += static_cast<uint32_t>(reversed.code.size() - before);
  }
  if (taken_to == 0) return std::nullopt;
  return reversed;
}

}  // namespace zermelo::rules
