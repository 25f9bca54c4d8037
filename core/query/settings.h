#pragma once

#include <span>

#include "core/game/definition.h"
#include "core/query/setup.h"

namespace zermelo {

// The user's `name=value` settings, sorted by what they set.
struct Settings {
  NamedData parameters;
  NamedData fields;
  int turn = 0;
};

// Reads each value by its declared type. Throws Error for an unknown or repeated name or a bad
// value.
Settings ReadSettings(const Outline& outline, std::span<const Setting> typed, Budget& budget);

}  // namespace zermelo
