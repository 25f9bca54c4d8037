#include "core/rules/ir/operands.h"

namespace zermelo::rules {

std::vector<Register> InputsOf(const Function& function, const Instruction& in) {
  switch (in.op) {
    case Op::kJump:
    case Op::kLoop:
    case Op::kNeedGame:
    case Op::kDeclare:
      return {};
    case Op::kCopy:
    case Op::kJumpIfTrue:
    case Op::kJumpIfFalse:
    case Op::kMember:
    case Op::kLength:
    case Op::kFail:
    case Op::kReturn:
    case Op::kYield:
      return {in.b};
    case Op::kGlobal:
    case Op::kSetGlobal:
    case Op::kResume:
    case Op::kInput:
      return {in.c};
    case Op::kFailIfSame:
      return {in.b, in.c, in.d};
    case Op::kRoutine:
      return {in.b, in.c, in.d, in.e};
    case Op::kNewObject:
    case Op::kCall:
    case Op::kClosure:
    case Op::kCallValue:
    case Op::kStart:
    case Op::kPart:
    case Op::kMove:
      return {function.lists.begin() + in.c, function.lists.begin() + in.c + in.d};
    case Op::kAdd:
    case Op::kSubtract:
    case Op::kMultiply:
    case Op::kDivide:
    case Op::kModulo:
    case Op::kAnd:
    case Op::kOr:
    case Op::kXor:
    case Op::kShiftLeft:
    case Op::kShiftRight:
    case Op::kJumpIfLess:
    case Op::kJumpIfAtMost:
    case Op::kJumpIfEqual:
    case Op::kJumpIfUnequal:
    case Op::kNext:
    case Op::kItem:
      break;
  }
  return {in.b, in.c};
}

std::vector<bool> WrittenRegisters(const Function& function) {
  std::vector<bool> written(function.frame.size());
  for (const Instruction& in : function.code) {
    if (HasResult(in.op)) written[in.a] = true;
  }
  return written;
}

}  // namespace zermelo::rules
