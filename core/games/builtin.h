// What the games written in C++ have in common.

#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>

#include "core/game/definition.h"

namespace zermelo {

using Binder = std::function<std::unique_ptr<const Game>(const NamedData& parameters)>;

// The outline's source becomes the catalogue's rules file of the same name, if there is one.
std::shared_ptr<const Definition> DefineGame(Outline outline, Binder bind);

// The integer that `given` has under `name`, or else `otherwise`.
Integer IntegerOr(const NamedData& given, std::string_view name, const Integer& otherwise);

// The same, but throws Error unless it lies in `least`..`most`.
int64_t BoundedOr(const NamedData& given, std::string_view name, int64_t otherwise, int64_t least,
                  int64_t most);

// For a position that is one integer:  | turn | integer ... |
Position PackInteger(int turn, const Integer& value);
Integer UnpackInteger(PositionView position);

inline const Integer kNoPoints;
inline constexpr int64_t kLargestPool = 10'000;  // Of the 100 game, with or without reuse.

std::shared_ptr<const Definition> DefineBinaryPrimes();
std::shared_ptr<const Definition> DefineTruncatablePrimes();
std::shared_ptr<const Definition> DefineHundred();
std::shared_ptr<const Definition> DefineCanIWin();

}  // namespace zermelo
