#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/game/player.h"
#include "core/query/game_instance.h"

namespace zermelo {

// "perfect", "random", and those that the game offers.
std::vector<std::string> PlayerNames(const Game& game);

// Throws Error, with the valid names, if there is no such player. The perfect one consults `goal`
// at every move, so that must outlive it.
std::unique_ptr<Player> NewPlayer(const std::string& name, GameInstance& instance,
                                  const Goal& goal);

}  // namespace zermelo
