// The typed forms of built-in functions that the prelude cannot express.

#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/rules/infer/checker.h"

namespace zermelo::rules::infer {

std::vector<std::string> PrimitiveNames();
bool HasPrimitive(std::string_view name);
// Absent if the arguments need the built-in's general form. They are then unchanged.
std::optional<Value> CallPrimitive(Checker& c, std::string_view name, Arguments& arguments);

}  // namespace zermelo::rules::infer
