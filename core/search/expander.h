#pragma once

#include <cstddef>
#include <limits>
#include <memory>
#include <optional>

#include "core/base/budget.h"
#include "core/game/game.h"
#include "core/game/move_list.h"
#include "core/game/referee.h"

namespace zermelo {

// A game as the engines see it: a graph of keys. A key is a position that stands for all those that
// must share its value or be counted once with it. Not thread-safe.
class Expander {
 public:
  enum class Turn { kKeep, kDropIfIrrelevant };

  Expander(std::unique_ptr<Referee> referee, const Traits& traits, Turn turn, Budget& budget);
  Expander(const Game& game, Turn turn, Budget& budget)
      : Expander(game.NewReferee(budget), game.traits(), turn, budget) {}
  ~Expander() { ReportVisits(); }

  Position KeyOf(PositionView position);

  // Up to `most` moves, from index `first` on, with keys as their targets. Valid until the next
  // call. `key` must stay where it is meanwhile, and Referee::Result must give nothing for it.
  const MoveList& Moves(PositionView key, size_t first = 0,
                        size_t most = std::numeric_limits<size_t>::max());

  // The outcome if the game is over at `key`; otherwise nothing, and moves() has all its moves.
  std::optional<Integer> Expand(PositionView key);
  const MoveList& moves() const { return moves_; }

  // Adds the positions expanded since the last report to the budget's progress.
  void ReportVisits();

  Referee& referee() const { return *referee_; }
  const Traits& traits() const { return traits_; }
  Budget& budget() const { return budget_; }

 private:
  void CanonicalizeTargets();

  std::unique_ptr<Referee> referee_;
  Traits traits_;
  uint64_t first_word_mask_;
  Budget& budget_;
  MoveList moves_;
  MoveList spare_;
  uint64_t unreported_ = 0;
};

}  // namespace zermelo
