// Checks the arguments of a call, and matches them with parameters.

#pragma once

#include "core/rules/infer/checker.h"

namespace zermelo::rules::infer {

// `callee` is given if it is written in the language.
Arguments CheckArguments(Checker& c, const Node& call, const Def* callee = nullptr);

Value DefaultOf(Checker& c, const Node& parameter);

// Whether the arguments can be matched with its parameters before the rules run.
bool CanMatch(const Def& def, const Arguments& arguments);
// A value for each of the function's parameters. REQUIRES: CanMatch.
Values MatchArguments(Checker& c, const Def& def, const Arguments& arguments, bool is_builtin);

// For a built-in, which has taken any keywords that it allows.
void CheckArgumentCount(Checker& c, std::string_view name, const Arguments& arguments, size_t least,
                        size_t most);

}  // namespace zermelo::rules::infer
