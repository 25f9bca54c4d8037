#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/game/datum.h"

namespace zermelo {

struct GameSource {
  std::string name;  // A catalogue name, or what to call the rules file in messages.
  std::optional<std::string> rules;  // The text of a rules file.
  bool is_misere = false;            // The winner and the loser are swapped at every ending.
};

// `name=value`, as the user typed it.
struct Setting {
  std::string name;
  std::string value;

  bool operator==(const Setting&) const = default;
};

// A position as data.
struct StateData {
  int turn = 0;
  std::optional<NamedData> fields;  // Absent in a sum, unless they are those of its one part.
  std::vector<NamedData> parts;
};

// The position that a question is about.
struct Setup {
  GameSource game;
  std::vector<Setting> settings;   // Parameters, fields of the start position, and `turn`.
  std::vector<std::string> after;  // Moves played from there.
  bool fastest = false;            // Has no effect on a scored game.
  std::optional<StateData> start;  // In place of the one that the settings give.
};

}  // namespace zermelo
