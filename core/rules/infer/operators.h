// Checks arithmetic, indexing and slicing.

#pragma once

#include "core/rules/infer/checker.h"

namespace zermelo::rules::infer {

Value CheckUnary(Checker& c, const Node& node);
Value CheckBinary(Checker& c, const Node& node);
Value Binary(Checker& c, const std::string& operation, const Value& left, const Value& right);
// The Operator of a symbol, as a constant.
Value OperatorOf(Checker& c, std::string_view symbol);
Value Index(Checker& c, const Value& container, const Value& position);
// The start, the stop and the step of a kSlice.
Values SliceBounds(Checker& c, const Node& node);
Value CheckSlice(Checker& c, const Node& node);

}  // namespace zermelo::rules::infer
