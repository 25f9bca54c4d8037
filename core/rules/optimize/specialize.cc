#include "core/rules/optimize/specialize.h"

#include <algorithm>
#include <utility>

#include "core/rules/ir/dump.h"
#include "core/rules/ir/print.h"
#include "core/rules/optimize/dead_code.h"
#include "core/rules/optimize/evaluator.h"
#include "core/rules/optimize/mask_tests.h"
#include "core/rules/optimize/ranges.h"

namespace zermelo::rules {

GlobalShapes GlobalShapes::Of(const Program& program, std::span<const Word> globals) {
  constexpr size_t kMostItemsKnown = 5;
  const auto is_set = [&](const Program::Hoisted& one) { return globals[one.slot] != kNone; };
  GlobalShapes shapes = {.has_hoisted = std::ranges::all_of(program.hoisted, is_set) ? 1U : 0U};
  for (const Instruction& in : program.functions[program.moves].code) {
    if (in.op != Op::kGlobal || !IsListOrTuple(globals[in.b])) continue;
    const Object& list = ObjectOf(globals[in.b]);
    if (list.subclass == Class::kObject && list.size <= kMostItemsKnown &&
        std::ranges::all_of(list.span(), IsImmediate)) {
      shapes = {shapes.has_hoisted, in.b, ObjectForm(list.kind), list.size};
    }
    break;
  }
  return shapes;
}

Function Specialize(const Function& function, const Assumptions& assumptions) {
  if (function.is_coroutine) return function;
  std::optional<Function> evaluated = optimize::Evaluator(function, assumptions).Run();
  const bool is_evaluated = evaluated.has_value();
  Function special = std::move(evaluated).value_or(function);
  special.kinds = HeldKinds(special);
  RemoveUnusedRegisters(special);
  RemoveLabelsAndDeadCode(special, assumptions.keeps_labels);
  if (is_evaluated) MergeTestsOfItems(special, assumptions);
  RemoveUnusedRegisters(special);
  if (is_evaluated) RemoveNeedlessChecks(special, assumptions);
  DumpIr("specialised.ir", [&] { return Print(special); });
  return special;
}

}  // namespace zermelo::rules
