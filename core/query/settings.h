#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "core/game/definition.h"
#include "core/query/setup.h"

namespace zermelo {

// Of all the values of a question's settings together, as CountItems counts them.
inline constexpr size_t kMostSettingItems = 1'000'000;

// The items of its collections, and one more for each 64 bytes of a long number or text.
size_t CountItems(const Datum& value);

enum class Role { kParameter, kField, kTurn, kUnknown };

// The user's `name=value` settings, sorted by what they set.
struct Settings {
  // Throws Error for a bad turn.
  void Add(Role role, const std::string& name, Datum value);

  NamedData parameters;
  NamedData fields;
  int turn = 0;
};

// Reads each value by its declared type. Throws Error for an unknown or repeated name or a bad
// value.
Settings ReadSettings(const Outline& outline, std::span<const Setting> typed, Budget& budget);

// The steps of that, for a sweep.

struct Settable {
  Role role;
  Variable variable;  // An int, if the role is unknown.
};

Settable FindSettable(const Outline& outline, const std::string& name);
// These throw Error.
void RefuseTooManyItems(size_t items);
// If the value of `setting`, which is text, looks like an expression of the `earlier` ones.
void RefuseTextAsExpression(const Outline& outline, const Setting& setting,
                            const std::vector<Variable>& earlier, Budget& budget);
// If `text` uses a name that can be set but is not among the `earlier` ones.
void RefuseUnsetName(const Outline& outline, std::span<const Setting> typed,
                     std::vector<Variable> earlier, const std::string& text, Budget& budget);
[[noreturn]] void RefuseName(const Outline& outline, const std::string& name);
void RefuseRepeats(std::span<const Setting> typed);
int ToTurn(const Datum& value);

}  // namespace zermelo
