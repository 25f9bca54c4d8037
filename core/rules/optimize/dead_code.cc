#include "core/rules/optimize/dead_code.h"

#include <utility>

#include "core/rules/ir/operands.h"
#include "core/rules/optimize/effects.h"
#include "core/rules/optimize/liveness.h"

namespace zermelo::rules {
namespace {

// These may run a class's special methods, but only to have the text.
bool MakesText(const Instruction& in) {
  return in.op == Op::kRoutine && (in.routine == Routine::kStr || in.routine == Routine::kFormat ||
                                   in.routine == Routine::kAsLabel);
}

// Gives, of each register, whether its value went into a label.
std::vector<bool> CutLabels(Function& function) {
  const Program& program = *function.program;
  const auto kept =
      static_cast<uint32_t>(program.traits.splits ? 0 : kFirstFieldInMove + program.fields.size());
  std::vector<Register> unread;
  std::vector<std::vector<const Instruction*>> writers(function.frame.size());
  for (Instruction& in : function.code) {
    if (HasResult(in.op)) writers[in.a].push_back(&in);
    if (in.op != Op::kMove) continue;
    for (uint32_t i = kept; i < in.d; ++i) unread.push_back(function.lists[in.c + i]);
    in.d = kept;
  }
  std::vector<bool> is_in_label(function.frame.size());
  while (!unread.empty()) {
    const Register reg = unread.back();
    unread.pop_back();
    if (is_in_label[reg]) continue;
    is_in_label[reg] = true;
    for (const Instruction* in : writers[reg]) {
      if (EffectOf(*in) == Effect::kAnything && !MakesText(*in)) continue;
      for (const Register input : InputsOf(function, *in)) unread.push_back(input);
    }
  }
  return is_in_label;
}

}  // namespace

void RemoveLabelsAndDeadCode(Function& function, bool keeps_labels) {
  const std::vector<bool> is_in_label =
      keeps_labels ? std::vector<bool>(function.frame.size()) : CutLabels(function);
  const std::vector<bool> is_written = WrittenRegisters(function);
  std::vector<bool> goes;
  for (Instruction& in : function.code) {
    const Effect effect = MakesText(in) ? Effect::kFails : EffectOf(in);
    const bool counts = in.op == Op::kAdd && in.c >= function.arguments && !is_written[in.c];
    goes.push_back(effect == Effect::kNothing || counts ||
                   (effect == Effect::kFails && is_in_label[in.a] && in.handler == 0));
    in.handler = 0;
  }
  function.handlers.clear();
  const Liveness liveness(function, goes);
  for (size_t at = 0; at < goes.size(); ++at) {
    goes[at] = goes[at] && !liveness.IsLiveBefore(at + 1, function.code[at].a);
  }
  RemoveInstructions(function, goes);
}

void RemoveInstructions(Function& function, const std::vector<bool>& goes) {
  std::vector<Instruction>& code = function.code;
  std::vector<uint32_t> new_index(code.size());
  uint32_t kept = 0;
  for (size_t at = 0; at < code.size(); ++at) {
    new_index[at] = kept;
    if (goes[at]) continue;
    function.places[kept] = function.places[at];
    code[kept++] = code[at];
  }
  code.resize(kept);
  function.places.resize(kept);
  for (Instruction& in : code) {
    if (HasTarget(in.op)) in.e = new_index[in.e];
  }
  for (Handler& handler : function.handlers) handler.target = new_index[handler.target];
}

void RemoveUnusedRegisters(Function& function) {
  constexpr Register kUnnumbered = UINT32_MAX;
  const std::vector<Word> frame = std::exchange(function.frame, {});
  const std::vector<Kind> kinds = std::exchange(function.kinds, {});
  const std::vector<Content> contents = std::exchange(function.contents, {});
  const std::vector<Register> lists = std::exchange(function.lists, {});
  std::vector<Register> numbers(frame.size(), kUnnumbered);
  const auto renumbered = [&](Register reg) {
    if (numbers[reg] == kUnnumbered) {
      numbers[reg] = static_cast<Register>(function.frame.size());
      function.frame.push_back(frame[reg]);
      function.kinds.push_back(kinds[reg]);
      function.contents.push_back(contents[reg]);
    }
    return numbers[reg];
  };
  for (Register reg = 0; reg < function.arguments; ++reg) renumbered(reg);
  for (Instruction& in : function.code) {
    if (HasResult(in.op)) in.a = renumbered(in.a);
    for (const auto field : InputFields(in.op)) in.*field = renumbered(in.*field);
    if (in.op == Op::kFail) in.d = renumbered(in.d);
    if (!HasList(in.op)) continue;
    const uint32_t first = std::exchange(in.c, function.lists.size());
    for (uint32_t i = 0; i < in.d; ++i) function.lists.push_back(renumbered(lists[first + i]));
  }
}

}  // namespace zermelo::rules
