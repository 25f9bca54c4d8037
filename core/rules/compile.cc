#include "core/rules/compile.h"

#include "core/rules/infer/infer.h"
#include "core/rules/ir/dump.h"
#include "core/rules/ir/print.h"
#include "core/rules/ir/traits.h"
#include "core/rules/lower/lower.h"
#include "core/rules/optimize/hoist.h"
#include "core/rules/optimize/optimize.h"
#include "core/rules/resolve/resolve.h"

namespace zermelo::rules {
namespace {

size_t BytesOfNames(const Resolution& names) {
  return names.bindings.capacity() * (sizeof(void*) + sizeof(Binding)) +
         names.scopes.size() * sizeof(LocalScope) + names.functions.size() * sizeof(Def);
}

std::unique_ptr<Program> LowerAndOptimize(const infer::TypedProgram& typed, Budget& budget) {
  std::unique_ptr<Program> program = Lower(typed, budget);
  DumpIr("lowered.ir", [&] { return Print(*program); });
  for (Function& function : program->functions) Optimize(function);
  DumpIr("optimised.ir", [&] { return Print(*program); });
  return program;
}

}  // namespace

std::unique_ptr<const Program> CompileGame(const Module& file, Budget& budget, bool is_misere) {
  MemoryCharge charge(budget);
  const Resolution names = Resolve(file, infer::Builtins());
  charge.Add(BytesOfNames(names));
  std::unique_ptr<Program> program =
      LowerAndOptimize(*infer::InferGame({file, names, is_misere}, budget, charge), budget);
  program->traits = DeriveTraits(*program);
  Hoist(*program);
  return program;
}

std::unique_ptr<const Program> CompileFormula(const Node& formula, const FormulaScope& scope,
                                              bool is_test, const Module& file, Budget& budget) {
  MemoryCharge charge(budget);
  const Resolution file_names = Resolve(file, infer::Builtins());
  const Resolution names = ResolveFormula(formula, scope, file, infer::Builtins());
  charge.Add(BytesOfNames(file_names) + BytesOfNames(names));
  return LowerAndOptimize(
      *infer::InferFormula({formula, scope, names, is_test}, {file, file_names}, budget, charge),
      budget);
}

}  // namespace zermelo::rules
