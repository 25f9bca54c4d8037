#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "core/base/random.h"
#include "core/game/game.h"
#include "core/game/move_list.h"

namespace zermelo {

// Guesses at a good move from seeded random games. It proves nothing. Not thread-safe.
class MonteCarloSearch {
 public:
  // The game must not be over at `root`. `game` and `budget` must outlive this.
  MonteCarloSearch(const Game& game, PositionView root, Budget& budget);

  // Plays one game, which begins with one of the moves with these indexes.
  void PlayOut(std::span<const size_t> first_moves);
  // The one of them that has done best.
  size_t Favourite(std::span<const size_t> first_moves) const;

 private:
  struct Node {
    double total = 0;  // Of the first player's leads at the ends of its games.
    uint32_t games = 0;
    uint32_t first_child = 0;  // 0 until it has children, one for each move.
  };

  bool ListMoves();
  void Make(size_t move);
  template <typename Moves>
  size_t Select(uint32_t parent, const Moves& moves);
  void AddChildren(uint32_t parent);
  void Play(std::span<const size_t> first_moves);

  Budget& budget_;
  std::unique_ptr<Referee> referee_;
  Position root_;
  Random random_{0};
  Array<Node> nodes_;
  double widest_lead_ = 1;

  // Of the game being played.
  Position position_;
  MoveList moves_;
  Array<uint32_t> path_;
  double lead_ = 0;
};

}  // namespace zermelo
