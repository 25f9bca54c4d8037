// The second pass: infers the types, and makes the typed tree.
//
// It walks the rules as they would run: the top level, then each function that an engine calls, and
// from there whatever those call. A function gets a copy for each mix of argument types. Built-ins,
// generators and the functions that take or return one get a copy for each call. Every local,
// global, result and list has a TypeVariable, which widens to cover whatever is put in it
// (types.h). A walk may thus learn what an earlier line needed, as when `[]` is appended to, so it
// is repeated until no variable widens, and only the last walk's tree is kept.
//
// Types make code fast, and do not decide what is allowed. Each operation has a typed form for the
// types that it knows, and otherwise asks its operands what they are when it runs (dynamic.h). The
// same widening settles which variables need cells, which generators must be values, which sets
// may change, and which fields are general.
//
// Until then a type may be kNever merely because it is not known yet, so whatever is given a kNever
// quietly gives one too. In the last walk that happens only in code that cannot be reached.

#pragma once

#include <memory>

#include "core/base/budget.h"
#include "core/rules/infer/typed_tree.h"
#include "core/rules/resolve/resolve.h"

namespace zermelo::rules::infer {

// For resolving names.
Universe Builtins();

struct ResolvedFile {
  const Module& module;
  const Resolution& names;
  bool is_misere = false;
};

struct ResolvedFormula {
  const Node& tree;
  const FormulaScope& scope;
  const Resolution& names;
  bool is_test = false;  // Only its truth is wanted.
};

// Both throw Error for a mistake or a limit. They add the memory that they take to `charge`.
std::unique_ptr<const TypedProgram> InferGame(const ResolvedFile& file, Budget& budget,
                                              MemoryCharge& charge);
std::unique_ptr<const TypedProgram> InferFormula(const ResolvedFormula& formula,
                                                 const ResolvedFile& file, Budget& budget,
                                                 MemoryCharge& charge);

}  // namespace zermelo::rules::infer
