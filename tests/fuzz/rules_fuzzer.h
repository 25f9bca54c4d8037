#pragma once

#include <string_view>

namespace zermelo::testing {

// Reads `source` as a rules file, runs its top level and plays a few moves, all on a small budget.
// Returns whether it got to the end. Only a fault of the library crashes or throws.
bool ExerciseRules(std::string_view source);

}  // namespace zermelo::testing
