// Chooses how to go through every position of a game: in memory, or in layers on disk.

#pragma once

#include <memory>

#include "core/engines/census/census.h"
#include "core/engines/layered/layer_checkpoint.h"
#include "core/game/game.h"

namespace zermelo {

// As Enumerate, but it goes on past memory if the budget has a disk and the game has layers. With
// no depth, it also counts a game that gives UNKNOWN.
Census CountWholeGame(const Game& game, PositionView root, const Integer& margin,
                      const CensusOptions& options, Budget& budget);

// As ListInMemory, but it goes on past memory likewise. With a `checkpoint`, a large game is taken
// in layers from the start if they cost no more, so that the work can be taken up again.
std::unique_ptr<PositionSet> ListWholeGame(const Game& game, PositionView root, bool values,
                                           Budget& budget, LayerCheckpoint* checkpoint = nullptr);

}  // namespace zermelo
