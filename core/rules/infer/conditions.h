// Checks tests and comparisons. A test is a Block, of whose result only the truth counts.

#pragma once

#include <optional>

#include "core/rules/infer/checker.h"

namespace zermelo::rules::infer {

Block CheckTest(Checker& c, const Node& node);

// The test of a value that has been worked out, or of what Compare or Not gives.
Block AsTest(const Value& value);

// `relation` is "==", "!=", "<" or "<=".
Value Compare(Checker& c, std::string relation, const Value& a, const Value& b);

// The bool `a is b or a == b`, which is how Python searches a container.
Value CompareAsItems(Checker& c, const Value& a, const Value& b);

Value Not(Checker& c, const Value& value);

// True or False.
Value TruthOf(Checker& c, Block test);

// Fails at run time unless the test holds. `except` can catch that if it has an `exception`.
void Assert(Checker& c, Block test, Reason reason, absl::FunctionRef<Value()> message,
            std::string exception = "");

// In the prelude, the truth of a test that the types settle, so that only one branch is checked.
// Such a test is `x is None`, `x is not None`, `_is_int(x)`, or the name of a `*` parameter.
std::optional<bool> KnownTruth(Checker& c, const Node& test);

}  // namespace zermelo::rules::infer
