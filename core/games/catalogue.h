#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "core/game/definition.h"

namespace zermelo {

// The games that are built in, in order of name.
std::vector<std::shared_ptr<const Definition>> Catalogue();

// Throws Error, with the nearest names, if there is no such game.
std::shared_ptr<const Definition> FindGame(std::string_view name);

}  // namespace zermelo
