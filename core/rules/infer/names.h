// Reads what a name is bound to, and explains the names that cannot be read.

#pragma once

#include "core/rules/infer/checker.h"

namespace zermelo::rules::infer {

Value ReadName(Checker& c, const Binding& name);

// `what` names it, should it have no value yet.
Value ReadGlobal(Checker& c, uint32_t slot, std::string_view what);

void SetGlobal(Checker& c, uint32_t slot, const Value& value);
// Fails at run time if the variable of this name had no value to give.
void RefuseUnset(Checker& c, const Value& value, std::string_view name);
// A function's name in a message: the prelude's _itertools_chain is chain.
std::string SpokenName(std::string_view name, bool is_builtin);

// Comes before whatever uses the file's top level.
void NeedGame(Checker& c);

[[noreturn]] void FailUndefined(Checker& c, const Binding& binding);

}  // namespace zermelo::rules::infer
