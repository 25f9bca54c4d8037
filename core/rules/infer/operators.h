// Checks arithmetic, indexing and slicing.

#pragma once

#include "core/rules/infer/checker.h"

namespace zermelo::rules::infer {

Value CheckUnary(Checker& c, const Node& node);
Value Binary(Checker& c, const std::string& operation, const Value& left, const Value& right);
Value Index(Checker& c, const Value& container, const Value& position);
Value CheckSlice(Checker& c, const Node& node);

}  // namespace zermelo::rules::infer
