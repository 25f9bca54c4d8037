// Checks calls of functions written in the language. Generators and built-ins are inlined. Other
// functions, a generator's calls of itself, and generators that are wanted as values get an
// Instance for each mix of argument types.

#pragma once

#include <functional>

#include "core/rules/infer/checker.h"

namespace zermelo::rules::infer {

Value CheckCall(Checker& c, const Node& call);
Value CallPrelude(Checker& c, std::string_view name, const Values& arguments);

// There is an argument for each parameter.
Value CallDef(Checker& c, const Def& def, const Values& arguments, bool is_builtin);

// Whatever the arguments are.
Value CallWithArguments(Checker& c, const Def& def, const Arguments& arguments, bool is_builtin);

// The body of the current frame's function.
void CheckBody(Checker& c, const Values& arguments);

// `adapt`, if it is given, is applied to each value that is returned.
Value Inline(Checker& c, const Def& def, const Values& arguments, bool is_builtin,
             const std::function<Value(const Value&)>& adapt = {});

// REQUIRES: def.returns_generator.
Value InlineLazyResult(Checker& c, const Def& def, const Values& arguments);

// The body of a generator function, with `on_yield` in the place of each yield.
void InlineGenerator(Checker& c, const Def& def, const Values& arguments, bool is_builtin,
                     absl::FunctionRef<void(const Value&)> on_yield);

}  // namespace zermelo::rules::infer
