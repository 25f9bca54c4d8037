// Which parts of an instruction are registers, for the passes that read the IR.

#pragma once

#include <span>
#include <vector>

#include "core/rules/ir/program.h"

namespace zermelo::rules {

constexpr bool IsArithmetic(Op op) { return op >= Op::kAdd && op <= Op::kShiftRight; }

// Whether `e` is the index of an instruction.
constexpr bool HasTarget(Op op) { return op >= Op::kJump && op <= Op::kNext; }

// Whether it runs, or makes a value of, the function with the index `b`. The traits of a game rest
// on this being all the ways to reach a function.
constexpr bool CallsFunction(Op op) {
  return op == Op::kCall || op == Op::kStart || op == Op::kClosure;
}

// Whether `a` is a register that it sets.
constexpr bool HasResult(Op op) {
  return op <= Op::kShiftRight || (op >= Op::kNext && op <= Op::kGlobal) || CallsFunction(op) ||
         op == Op::kCallValue || op == Op::kResume || op == Op::kInput;
}

// Whether control may pass to the instruction after it.
constexpr bool FallsThrough(Op op) {
  return op != Op::kJump && op != Op::kLoop && op != Op::kFail && op != Op::kReturn;
}

// Whether its inputs are "the list".
constexpr bool HasList(Op op) {
  return op == Op::kNewObject || CallsFunction(op) || op == Op::kCallValue || op == Op::kPart ||
         op == Op::kMove;
}

// Which of b to e are registers that it reads.
std::span<uint32_t Instruction::* const> InputFields(Op op);

// The registers that it reads, in the order in which program.h names them.
std::vector<Register> InputsOf(const Function& function, const Instruction& in);

// Of each register, whether some instruction sets it. The others are arguments and constants.
std::vector<bool> WrittenRegisters(const Function& function);

// Whether a register of this Kind holds values of several types.
constexpr bool IsUntyped(Kind kind) {
  return kind == Kind::kNever || kind == Kind::kIntOrBool || kind == Kind::kOutcome ||
         kind == Kind::kMixed;
}

// Function::kinds, but kMixed for a register that may be read while it holds None or kUnset.
std::vector<Kind> HeldKinds(const Function& function);

}  // namespace zermelo::rules
