// Writes the registers, constants and instructions of a Program.

#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "core/base/budget.h"
#include "core/rules/infer/typed_tree.h"
#include "core/rules/infer/types.h"
#include "core/rules/ir/program.h"

namespace zermelo::rules::lower {

using infer::Type;

enum class Label : uint32_t {};

// Writes one function at a time, and charges the budget for all of them.
class Builder {
 public:
  Builder(Program& program, Budget& budget) : program_(program), budget_(budget), charge_(budget) {}

  void StartFunction(const infer::TypedFunction& typed);
  // Resolves the labels.
  void FinishFunction();

  Register NewRegister(const Type& type);
  Register Constant(Word value, const Type& type);
  Register Int(int64_t number) { return Constant(Small(number), {Kind::kInt}); }
  Register Truth(bool truth) { return Constant(Bool(truth), {Kind::kBool}); }
  Register Unset() { return Constant(kUnset, {}); }
  Register Float(double number);
  Register BigInt(const std::string& hexadecimal);
  Register Text(std::string_view text, const Type& type = {Kind::kText});

  Label NewLabel();
  void Put(Label label);

  void Emit(const Instruction& instruction);
  // These fill in the target, or the list.
  void Emit(Instruction instruction, Label target);
  void Emit(Instruction instruction, std::span<const Register> list);
  void Jump(Label target, Op op = Op::kJump, Register b = 0, Register c = 0) {
    Emit({.op = op, .b = b, .c = c}, target);
  }
  void Copy(Register to, Register from) { Emit({.op = Op::kCopy, .a = to, .b = from}); }

  // Counts one step against kMostCheckingSteps, and `bytes` against the budget.
  void Charge(size_t bytes);

  // Gives its number. Its target is a Label.
  uint16_t AddHandler(Handler added);

  uint16_t handler = 0;  // Of the instructions to come.
  Place place;           // Of the instructions to come.

 private:
  Word Intern(Object::Kind kind, std::vector<Word> items);
  bool MayHoldStates(const Type& type);

  Program& program_;
  Budget& budget_;
  MemoryCharge charge_;
  size_t steps_ = 0;
  std::map<std::pair<Object::Kind, std::vector<Word>>, Word> interned_;
  absl::flat_hash_map<const void*, bool> may_hold_states_;  // By a type's items or members.

  // Of the current function.
  Function* function_ = nullptr;
  std::map<std::pair<Word, Kind>, Register> constants_;
  std::vector<uint32_t> labels_;  // The instruction that each stands before.
};

}  // namespace zermelo::rules::lower
