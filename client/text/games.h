#pragma once

#include <string>

#include "zermelo/v1/solver.pb.h"

namespace zermelo::client {

// A line for each game.
std::string CatalogueText(const v1::ListGamesResponse& catalogue);

// One game's rules in words, and what can be set.
std::string GameText(const v1::GameDescription& game);

// That the rules are sound, and how a position is stored.
std::string CheckText(const v1::GameDescription& game);

}  // namespace zermelo::client
