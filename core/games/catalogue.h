// The games that are built in: the rules files of core/games/catalogue, each of which is read when
// it is first wanted, and the games written in C++. The functions are thread-safe, and always give
// the same Definition for the same game.

#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "core/game/definition.h"

namespace zermelo {

// In order of name.
std::vector<std::shared_ptr<const Definition>> Catalogue();

// Throws Error, with the nearest names, if there is no such game.
std::shared_ptr<const Definition> FindGame(std::string_view name, bool is_misere = false);

// `game` is bound from `definition`. If that is one of these, it adds what is known of the game
// that its rules file does not say.
std::unique_ptr<const Game> WithTheory(const Definition& definition,
                                       std::unique_ptr<const Game> game);

}  // namespace zermelo
