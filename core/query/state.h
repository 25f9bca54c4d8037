// Between a packed position and its fields.

#pragma once

#include <optional>
#include <string>

#include "core/query/game_instance.h"
#include "core/query/setup.h"

namespace zermelo {

// Nothing if it holds a value that no Datum can stand for, or is too large for the budget.
std::optional<StateData> StateOf(const GameInstance& instance, PositionView position);

// Undoes StateOf. Throws Error for a field that is missing, unknown or of the wrong type or size.
Position PositionOf(const GameInstance& instance, const StateData& state);

// As settings would be typed, with " + " between parts. Equal only for equal states.
std::string StateText(const StateData& state);

}  // namespace zermelo
