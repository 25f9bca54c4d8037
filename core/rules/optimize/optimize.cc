#include "core/rules/optimize/optimize.h"

#include <vector>

#include "core/rules/ir/operands.h"
#include "core/rules/optimize/dead_code.h"

namespace zermelo::rules {
namespace {

// `t = a + b; x = t` becomes `x = a + b`.
void RedirectCopies(Function& function) {
  std::vector<Instruction>& code = function.code;
  std::vector<uint32_t> reads(function.frame.size());
  std::vector<bool> is_target(code.size());
  for (const Instruction& in : code) {
    for (const Register input : InputsOf(function, in)) ++reads[input];
    if (HasTarget(in.op)) is_target[in.e] = true;
  }
  for (const Handler& handler : function.handlers) is_target[handler.target] = true;
  std::vector<bool> goes(code.size());
  size_t last = 0;  // That stays.
  for (size_t i = 1; i < code.size(); ++i) {
    const Instruction& in = code[i];
    goes[i] = in.op == Op::kCopy && !is_target[i] && reads[in.b] == 1 &&
              IsArithmetic(code[last].op) && code[last].a == in.b;
    if (goes[i]) {
      code[last].a = in.a;
    } else {
      last = i;
    }
  }
  RemoveInstructions(function, goes);
}

// Going backwards, a chain of forward jumps is followed to its end.
void ThreadJumps(Function& function) {
  for (size_t i = function.code.size(); i-- > 0;) {
    Instruction& jump = function.code[i];
    if (!HasTarget(jump.op)) continue;
    const Instruction target = function.code[jump.e];
    if (target.op == Op::kJump) jump.e = target.e;
    if (target.op == Op::kLoop && jump.op == Op::kJump) jump = target;
  }
}

}  // namespace

void Optimize(Function& function) {
  RedirectCopies(function);
  ThreadJumps(function);
}

}  // namespace zermelo::rules
