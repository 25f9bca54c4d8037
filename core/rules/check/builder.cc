#include "core/rules/check/builder.h"

namespace zermelo::rules {

Register Builder::NewRegister(Kind kind) {
  function_.frame.push_back(kUnset);
  function_.kinds.push_back(kind);
  return static_cast<Register>(function_.frame.size() - 1);
}

Register Builder::Constant(Word value, Kind kind) {
  const auto [entry, is_new] = constants_.try_emplace({value, kind});
  if (is_new) {
    entry->second = NewRegister(kind);
    function_.frame.back() = value;
  }
  return entry->second;
}

Label Builder::NewLabel() {
  labels_.emplace_back();
  return static_cast<Label>(labels_.size() - 1);
}

void Builder::Put(Label label) {
  labels_[static_cast<size_t>(label)] = static_cast<uint32_t>(function_.code.size());
}

void Builder::Emit(const Instruction& instruction, Place place) {
  function_.code.push_back(instruction);
  function_.places.push_back(place);
}

void Builder::Emit(Instruction instruction, Label target, Place place) {
  jumps_.push_back(function_.code.size());
  instruction.e = static_cast<uint32_t>(target);
  Emit(instruction, place);
}

void Builder::Emit(Instruction instruction, std::span<const Register> list, Place place) {
  instruction.c = static_cast<uint32_t>(function_.lists.size());
  instruction.d = static_cast<uint32_t>(list.size());
  function_.lists.insert(function_.lists.end(), list.begin(), list.end());
  Emit(instruction, place);
}

bool Builder::Redirect(Register from, Register to) {
  if (function_.code.empty()) return false;
  Instruction& last = function_.code.back();
  if (last.op < Op::kAdd || last.op > Op::kShiftRight || last.a != from) return false;
  last.a = to;
  return true;
}

void Builder::Finish() {
  std::vector<Instruction>& code = function_.code;
  for (const size_t jump : jumps_) code[jump].e = labels_[code[jump].e];
  // A jump to a jump goes straight on.
  for (size_t i = jumps_.size(); i-- > 0;) {
    Instruction& jump = code[jumps_[i]];
    const Instruction target = code[jump.e];
    if (target.op == Op::kJump) jump.e = target.e;
    if (target.op == Op::kLoop && jump.op == Op::kJump) jump = target;
  }
}

}  // namespace zermelo::rules
