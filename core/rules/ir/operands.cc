#include "core/rules/ir/operands.h"

#include <array>

namespace zermelo::rules {

std::span<uint32_t Instruction::* const> InputFields(Op op) {
  static constexpr std::array kFields = {&Instruction::b, &Instruction::c, &Instruction::d,
                                         &Instruction::e};
  const std::span<uint32_t Instruction::* const> all = kFields;
  if (HasList(op)) return {};
  switch (op) {
    case Op::kJump:
    case Op::kLoop:
    case Op::kPackedItems:
    case Op::kNeedGame:
    case Op::kDeclare:
      return {};
    case Op::kCopy:
    case Op::kJumpIfTrue:
    case Op::kJumpIfFalse:
    case Op::kPackedRank:
    case Op::kMember:
    case Op::kLength:
    case Op::kFail:
    case Op::kReturn:
    case Op::kYield:
    case Op::kProgression:
      return all.first(1);
    case Op::kGlobal:
    case Op::kSetGlobal:
    case Op::kResume:
    case Op::kInput:
      return all.subspan(1, 1);
    case Op::kFailIfSame:
      return all.first(3);
    case Op::kRoutine:
      return all;
    default:
      return all.first(2);
  }
}

std::vector<Register> InputsOf(const Function& function, const Instruction& in) {
  if (HasList(in.op)) return {function.lists.begin() + in.c, function.lists.begin() + in.c + in.d};
  std::vector<Register> inputs;
  for (const auto field : InputFields(in.op)) inputs.push_back(in.*field);
  return inputs;
}

std::vector<bool> WrittenRegisters(const Function& function) {
  std::vector<bool> written(function.frame.size());
  for (const Instruction& in : function.code) {
    if (HasResult(in.op)) written[in.a] = true;
  }
  return written;
}

std::vector<Kind> HeldKinds(const Function& function) {
  std::vector<Kind> kinds = function.kinds;
  const std::vector<bool> is_written = WrittenRegisters(function);
  std::vector<bool> is_member(kinds.size());
  const Instruction* last = nullptr;
  for (const Instruction& in : function.code) {
    // A variable that may have no value yet.
    if (in.op == Op::kFailIfSame && !is_written[in.c] && function.frame[in.c] == kUnset) {
      kinds[in.b] = Kind::kMixed;
    }
    // The left side of `or` may be None.
    if (in.op == Op::kJumpIfTrue && last != nullptr && last->op == Op::kCopy && last->a == in.b &&
        IsUntyped(kinds[last->b])) {
      kinds[in.b] = Kind::kMixed;
    }
    // The part that a stored move leaves has kUnset for each field that is kept.
    if (in.op == Op::kMember) is_member[in.a] = true;
    for (uint32_t i = 0; in.op == Op::kPart && i < in.d; ++i) {
      if (const Register field = function.lists[in.c + i]; is_member[field])
        kinds[field] = Kind::kMixed;
    }
    last = &in;
  }
  return kinds;
}

}  // namespace zermelo::rules
