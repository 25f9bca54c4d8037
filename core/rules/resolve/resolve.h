// The first pass: binds every name in a syntax tree to what it stands for.
//
// A Module has already listed the file's globals, and a Def lists a function's locals: as in
// Python, a name that a function assigns anywhere is local to all of it. One walk of the tree then
// looks each name up from the inside out: the comprehensions and functions around it, a formula's
// inputs or what a class's body has set so far, the file's top level, its imports, and last the
// built-ins.
//
// A name that stands for nothing is bound to kUndefined, and is an error only if inference reaches
// it, because a function that nothing calls need only parse.

#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <span>
#include <string>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "core/rules/formula_scope.h"
#include "core/rules/resolve/module.h"

namespace zermelo::rules {

// The variables of a function or a comprehension.
struct LocalScope {
  const LocalScope* outer = nullptr;
  const Def* def = nullptr;
  const Node* owner = nullptr;  // The function or the kGenerator.
  NameMap<size_t> variables;    // A comprehension's have numbers that are distinct in a Resolution.
};

enum class Scope : uint8_t {
  kLocal,          // `index` is its number in the Def::locals of `owner`.
  kComprehension,  // `index` is its number in a LocalScope.
  kGlobal,         // `index` is its slot.
  kFunction,       // One of Module::defs.
  kModule,
  kBuiltin,  // For super, `index` is the slot of the class around it.
  kOutcome,  // `index` is the Outcome.
  kInput,    // In a formula: `index` is its number in FormulaScope::variables.
  kTruth,    // In a formula: `index` is 1 for true and 0 for false.
  kRefused,  // It may not be used here, and `name` says why.
  kUndefined,
};

struct Binding {
  Scope scope = Scope::kUndefined;
  uint32_t index = 0;
  std::string_view name;  // For what is imported, its name in the Universe.
  const Def* function = nullptr;
  const Node* owner = nullptr;
  const LocalScope* around = nullptr;  // The innermost one around the name.
};

// It points into the tree, the Module and the FormulaScope, which must outlive it.
struct Resolution {
  // Null unless `node` is a name, an import, or a kAttribute that is one dotted name: math.gcd.
  const Binding* Find(const Node& node) const;

  absl::flat_hash_map<const Node*, Binding> bindings;
  std::map<const Node*, Def> functions;  // Those that are not among Module::defs.
  std::deque<LocalScope> scopes;
  std::deque<std::string> texts;
};

// The names of the built-ins, in ascending order. Only the prelude can write one that starts with
// an underscore. That is how a module's members are named: _math_sqrt, and _constant_math_pi.
using Universe = std::span<const std::string>;

Resolution Resolve(const Module& file, Universe universe, bool is_prelude = false);
// The formula sees the top level of `file` behind the variables of `scope`.
Resolution ResolveFormula(const Node& formula, const FormulaScope& scope, const Module& file,
                          Universe universe);

}  // namespace zermelo::rules
