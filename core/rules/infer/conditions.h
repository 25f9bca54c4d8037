// Checks tests and comparisons. A test is a Block, of whose result only the truth counts.

#pragma once

#include "core/rules/infer/checker.h"

namespace zermelo::rules::infer {

Block CheckTest(Checker& c, const Node& node);

// The test of a value that has been worked out, or of what Compare or Not gives.
Block AsTest(const Value& value);

// `relation` is "==", "!=", "<" or "<=".
Value Compare(Checker& c, std::string relation, const Value& a, const Value& b);

Value Not(Checker& c, const Value& value);

// True or False.
Value TruthOf(Checker& c, Block test);

// Fails at run time unless the test holds.
void Assert(Checker& c, Block test, Reason reason, absl::FunctionRef<Value()> message);

void CheckComparable(Checker& c, const Type& a, const Type& b);
void CheckOrdered(Checker& c, const Type& type);

}  // namespace zermelo::rules::infer
