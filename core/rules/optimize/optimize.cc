#include "core/rules/optimize/optimize.h"

#include <vector>

#include "core/rules/ir/operands.h"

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
  std::vector<uint32_t> new_index(code.size());
  uint32_t kept = 0;
  for (size_t i = 0; i < code.size(); ++i) {
    const Instruction in = code[i];
    new_index[i] = kept;
    if (in.op == Op::kCopy && kept > 0 && !is_target[i] && reads[in.b] == 1 &&
        IsArithmetic(code[kept - 1].op) && code[kept - 1].a == in.b) {
      code[kept - 1].a = in.a;
    } else {
      function.places[kept] = function.places[i];
      code[kept++] = in;
    }
  }
  code.resize(kept);
  function.places.resize(kept);
  for (Instruction& in : code) {
    if (HasTarget(in.op)) in.e = new_index[in.e];
  }
  for (Handler& handler : function.handlers) handler.target = new_index[handler.target];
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
