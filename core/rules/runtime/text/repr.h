#pragma once

#include <string>

#include "core/rules/runtime/hot/runtime.h"

namespace zermelo::rules {

// Values as Python's str() or repr() writes them, but with no addresses. These may run a class's
// __str__ or __repr__.

std::string Write(Runtime& runtime, Word value, bool as_repr);
// Its repr, cut short if it is long.
std::string ReprForMessage(Runtime& runtime, Word value);

// A routine. `as_repr` is tested for truth.
Word Str(Runtime& runtime, Word value, Word as_repr);

}  // namespace zermelo::rules
