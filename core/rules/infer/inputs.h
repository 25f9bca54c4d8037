// Checks the inputs of a formula, among which a time is a count of millionths.

#pragma once

#include "core/rules/infer/checker.h"

namespace zermelo::rules::infer {

// The input that `node` stands for, as `name` or `owner.name`, or null.
const Variable* InputOf(Checker& c, const Node& node);

Value ReadInput(Checker& c, uint32_t index);

// Whether it is a time, or a sum or a multiple of one.
bool IsMillionths(Checker& c, const Node& node);

void RefuseMillionths(Checker& c, const Node& node);

// Times a million, so that a time is compared exactly.
Value InMillionths(Checker& c, const Node& node);

}  // namespace zermelo::rules::infer
