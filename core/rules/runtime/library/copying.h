#pragma once

#include "core/rules/runtime/hot/runtime.h"

namespace zermelo::rules {

// copy.deepcopy.
Word DeepCopyOf(Runtime& runtime, Word value);

}  // namespace zermelo::rules
