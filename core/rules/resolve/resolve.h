// The first pass: binds every name in a syntax tree to what it stands for.
//
// A Module has already listed the file's globals and functions, and each function's locals: as in
// Python, a name that a function assigns anywhere is local to all of it. One walk of the tree then
// looks each name up from the inside out: the variables of the comprehensions around it, the
// function's locals or a formula's inputs, the file's top level, and last the built-ins. A name
// that is called is looked up among functions first, so a variable named `max` does not hide
// max(...).
//
// Resolving never fails. A name that stands for nothing is bound to kUndefined, and is an error
// only if inference reaches it, because a function that nothing calls need only parse.

#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "core/rules/formula_scope.h"
#include "core/rules/resolve/module.h"

namespace zermelo::rules {

// The variables of one `for` in a comprehension.
struct ComprehensionScope {
  const ComprehensionScope* outer = nullptr;
  NameMap<uint32_t> variables;  // Their numbers, which are distinct within a Resolution.
};

enum class Scope : uint8_t {
  kLocal,          // `index` is its number in Def::locals.
  kComprehension,  // `index` is its number in a ComprehensionScope.
  kGlobal,         // `index` is its slot.
  kFunction,       // One of the file's defs.
  kModule,         // math or itertools, perhaps imported under another name.
  kBuiltin,        // A function, perhaps imported under another name.
  kOutcome,        // `index` is the Outcome.
  kInput,          // In a formula: `index` is its number in FormulaScope::variables.
  kTruth,          // In a formula: `index` is 1 for true and 0 for false.
  kRefused,        // It may not be used here, and `name` says why.
  kUndefined,
};

struct Binding {
  Scope scope = Scope::kUndefined;
  uint32_t index = 0;
  std::string_view name;  // For what is imported, its own name and not the alias.
  const Def* function = nullptr;
  const ComprehensionScope* comprehension = nullptr;  // The innermost one around the name.
};

// It points into the tree, the Module and the FormulaScope, which must outlive it.
struct Resolution {
  // Null unless `node` is a kName, or a kAttribute that is one dotted name, such as math.gcd.
  const Binding* Find(const Node& node) const;

  absl::flat_hash_map<const Node*, Binding> bindings;
  std::deque<ComprehensionScope> comprehensions;
  std::deque<std::string> refusals;
};

// The names of the built-in functions that may be used.
using Universe = std::span<const std::string>;

Resolution Resolve(const Module& file, Universe universe);

// The formula sees the top level of `file` behind the variables of `scope`.
Resolution ResolveFormula(const Node& formula, const FormulaScope& scope, const Module& file,
                          Universe universe);

}  // namespace zermelo::rules
