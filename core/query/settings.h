#pragma once

#include <span>
#include <string>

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

// The steps of that, for a sweep.

enum class Role { kParameter, kField, kTurn, kUnknown };

struct Settable {
  Role role;
  Variable variable;  // An int, if the role is unknown.
};

Settable FindSettable(const Outline& outline, const std::string& name);
// These throw Error.
[[noreturn]] void RefuseName(const Outline& outline, const std::string& name);
void RefuseRepeats(std::span<const Setting> typed);
int ToTurn(const Datum& value);

}  // namespace zermelo
