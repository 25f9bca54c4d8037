#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "core/base/random.h"
#include "core/engines/graph/expander.h"
#include "core/engines/search/bit_weights.h"

namespace zermelo {

// Seeded games from one position, as samples of what a search of it will meet.
class RandomGames {
 public:
  // No game is followed for longer.
  static constexpr size_t kMostPlies = 200;

  // Referee::Result must give nothing for `key`.
  RandomGames(Expander& expander, PositionView key, uint64_t seed);

  // The positions of a game before its end, or none if that is too far off. Its players keep the
  // game open and avoid handing over a win at once, since the rest is trivial to a search.
  std::vector<Position> PlayCarefully();

  // From wholly random games, of about this many legal moves in all.
  std::unique_ptr<const BitWeights> LearnWeights(uint64_t moves);

  uint64_t moves_made() const { return moves_made_; }
  // Whether a careful player has seen Referee::Result end a game.
  bool has_met_result() const { return has_met_result_; }

 private:
  std::optional<Integer> Expand(PositionView key, MoveList& moves);
  size_t Appeal(size_t move);

  Expander& expander_;
  Position start_;
  Random random_;
  MoveList moves_;
  MoveList replies_;
  uint64_t moves_made_ = 0;
  bool has_met_result_ = false;
};

}  // namespace zermelo
