#pragma once

#include <optional>
#include <string>

#include "core/query/query_context.h"
#include "core/values/forms.h"
#include "core/values/thermographs.h"

namespace zermelo {

// Left makes the first player's moves, whoever is to move.
struct CombinatorialValue {
  OutcomeClass outcome = OutcomeClass::kPrevious;
  std::optional<std::string> text;  // Absent if it is longer than kMostValueCharacters.
  Thermograph thermograph;
};

inline constexpr const char* kValueIsTooLong =
    "the value takes more than 4 million characters to write";

// Throws Error, with the reason, if the game has no such value.
CombinatorialValue FindCombinatorialValue(QueryContext& context);

// The canonical form of the walk's position, among the forms of the instance's plan. Throws
// likewise.
Form FormOf(GameInstance& instance, Walk& walk);

}  // namespace zermelo
