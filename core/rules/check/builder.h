#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "core/rules/ir/program.h"

namespace zermelo::rules {

enum class Label : uint32_t {};

// Writes one Function. No register is used for two things.
class Builder {
 public:
  explicit Builder(Function& function) : function_(function) {}

  Register NewRegister(Kind kind);
  Register Constant(Word value, Kind kind);

  Label NewLabel();
  void Put(Label label);

  void Emit(const Instruction& instruction, Place place);
  // Fills in the jump's target, or the list.
  void Emit(Instruction instruction, Label target, Place place);
  void Emit(Instruction instruction, std::span<const Register> list, Place place);

  // If the last instruction is arithmetic that sets `from`, makes it set `to` instead.
  bool Redirect(Register from, Register to);

  // Resolves the labels.
  void Finish();

 private:
  Function& function_;
  std::map<std::pair<Word, Kind>, Register> constants_;
  std::vector<uint32_t> labels_;  // The instruction that each stands before.
  std::vector<size_t> jumps_;
};

}  // namespace zermelo::rules
