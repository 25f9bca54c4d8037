#include "core/rules/native/translate.h"

#include <optional>
#include <set>

#include "absl/strings/str_join.h"
#include "core/rules/ir/operands.h"
#include "core/rules/native/function_writer.h"
#include "core/rules/optimize/reverse_loops.h"
#include "core/rules/runtime/calls.h"

namespace zermelo::rules {
namespace {

// This bounds the time and the memory that LLVM takes.
constexpr size_t kMostWeight = 8000;

std::optional<uint32_t> IndexOf(const Program& program, Entry entry) {
  const std::array<std::optional<uint32_t>, kEntryNames.size()> functions = {
      program.moves, program.result, program.canonical, program.stuck};
  return functions[static_cast<size_t>(entry)];
}

size_t WeightOf(const Instruction& in, size_t packing) {
  switch (in.op) {
    case Op::kRoutine:
    case Op::kLoop:
      return 5;
    case Op::kNewObject:
      return 2 + in.d;
    case Op::kCall:
    case Op::kCallValue:
    case Op::kClosure:
    case Op::kStart:
      return 10 + in.d;
    case Op::kPart:
    case Op::kMove:
      return packing + in.d;
    default:
      return 1;
  }
}

// Of the entry, and of what it calls that is not yet `counted`. It stops once that is too much.
size_t WeightOf(const BoundRules& rules, uint32_t entry, std::set<uint32_t>& counted) {
  const size_t packing = Packer::Weight(rules.layout);
  size_t weight = packing;
  std::vector<uint32_t> unread = {entry};
  for (const Word kept : rules.kept_functions) {
    if (counted.insert(FunctionOf(kept).index).second) unread.push_back(FunctionOf(kept).index);
  }
  while (!unread.empty() && weight <= kMostWeight) {
    const Function& function = rules.program.functions[unread.back()];
    unread.pop_back();
    weight += function.frame.size() / 8;
    for (const Instruction& in : function.code) {
      weight += WeightOf(in, packing);
      if (CallsFunction(in.op) && counted.insert(in.b).second) unread.push_back(in.b);
    }
  }
  return weight;
}

}  // namespace

Selection Select(const BoundRules& rules) {
  Selection selection;
  std::set<uint32_t> counted;
  for (const Entry entry : {Entry::kMoves, Entry::kResult, Entry::kCanonical, Entry::kStuck}) {
    const std::optional<uint32_t> function = IndexOf(rules.program, entry);
    if (!function) continue;
    std::set<uint32_t> with_it = counted;
    const size_t weight = selection.weight + WeightOf(rules, *function, with_it);
    if (weight > kMostWeight) {
      selection.is_whole = false;
      continue;
    }
    selection.entries.push_back(entry);
    selection.weight = weight;
    counted = std::move(with_it);
  }
  return selection;
}

ModuleText Translate(const BoundRules& rules, const ModuleSpec& spec) {
  Translation translation{
      .rules = rules, .spec = spec, .widths = spec.widths, .constants = Constants(spec.widths)};
  std::string functions;
  for (const Entry entry : spec.entries) {
    functions +=
        FunctionWriter(translation, rules.program.functions[*IndexOf(rules.program, entry)],
                       /*is_entry=*/true)
            .WriteEntry(entry);
  }
  if (spec.array != nullptr && spec.array->form.tries_backwards != 0) {
    if (const auto reversed = ReverseLoops(rules.program.functions[rules.program.moves])) {
      functions += FunctionWriter(translation, *reversed, /*is_entry=*/true)
                       .WriteEntry(Entry::kMoves, "_backwards");
      translation.has_backwards_moves = true;
    }
  }
  for (const Word kept : rules.kept_functions) translation.Want(FunctionOf(kept).index);
  while (!translation.unwritten.empty()) {
    const uint32_t index = translation.unwritten.back();
    translation.unwritten.pop_back();
    functions += FunctionWriter(translation, rules.program.functions[index]).WriteCallee();
  }
  functions += WriteDispatch(translation);
  if (spec.has_kernel()) functions += WriteKernel(translation);
  std::string text =
      absl::StrJoin(translation.declarations, "") + translation.constants.definitions() + functions;
  if (spec.array != nullptr) return {std::move(text), ModuleText::Kind::kArrayKernel};
  if (spec.kernel) return {std::move(text), ModuleText::Kind::kKernel};
  return {std::move(text), ModuleText::Kind::kEntries, spec.entries};
}

}  // namespace zermelo::rules
