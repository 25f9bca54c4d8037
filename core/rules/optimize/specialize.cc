#include "core/rules/optimize/specialize.h"

#include "core/rules/ir/dump.h"
#include "core/rules/ir/print.h"
#include "core/rules/optimize/dead_code.h"
#include "core/rules/optimize/evaluator.h"
#include "core/rules/optimize/mask_tests.h"

namespace zermelo::rules {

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
  DumpIr("specialised.ir", [&] { return Print(special); });
  return special;
}

}  // namespace zermelo::rules
