#pragma once

#include <cstddef>

#include "core/engines/layered/ranking.h"
#include "core/game/game.h"
#include "core/tables/positions/key_layout.h"

namespace zermelo {

// What the first plies of a game, and some seeded random play, show of its layers.
struct LayerSurvey {
  // Failures of the rules only cut it short. It lists up to `most_positions`.
  static LayerSurvey Of(const Game& game, PositionView root, Budget& budget,
                        size_t most_positions = 20'000);

  KeyLayout layout;
  Ranking ranking;
  bool is_small = false;          // It has listed them all.
  bool is_wide = false;           // Its layers are large enough to repay keeping them apart.
  bool is_nearly_by_ply = false;  // Nearly every move leads to a position of the next ply.
  // A position is seldom in two layers, so they cost no more than a graph in memory.
  bool is_exact = false;

  bool is_by_ply() const { return is_exact && ranking.empty(); }
  bool has_layers() const { return is_wide && (is_nearly_by_ply || !ranking.empty()); }
};

}  // namespace zermelo
