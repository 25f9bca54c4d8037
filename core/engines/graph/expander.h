#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <utility>

#include <algorithm>
#include "core/base/budget.h"
#include "core/game/game.h"
#include "core/game/move_list.h"
#include "core/game/referee.h"
#include "core/tables/key_shape.h"

namespace zermelo {

// Positions that a solver has expanded.
struct Visits {
  uint64_t count = 0;
  // Of a depth-first search: the plies of the line that it is on, and the size of its last
  // position.
  size_t depth = 0;
  size_t words = 0;
  size_t most_words = 0;  // Of any position so far, to within a factor of two.
};

// Is told of those that the calling thread has expanded since the last call, a few hundred at a
// time. To limit a solver's work it may throw what is not an Error. The solver passes that on, and
// keeps what it has learnt for the next call.
using VisitHook = std::function<void(const Visits&)>;

// A game as the engines see it: a graph of keys. A key is a position that stands for all those that
// must share its value or be counted once with it. Not thread-safe.
class Expander {
 public:
  enum class Turn { kKeep, kDropIfIrrelevant };

  Expander(std::unique_ptr<Referee> referee, const Traits& traits, Turn turn, Budget& budget);
  Expander(const Game& game, Turn turn, Budget& budget);
  ~Expander() { ReportVisits(); }

  // How many threads may work on the game: one, unless this was made from a Game.
  int threads() const { return game_ == nullptr ? 1 : budget_.threads(); }
  // Its like, for another of them.
  std::unique_ptr<Expander> Fork(Budget& budget) const {
    auto fork = std::make_unique<Expander>(*game_, turn_, budget);
    fork->gives_unknown_ = gives_unknown_;
    return fork;
  }

  // Has Expansions list UNKNOWN as an ending with kUnknownOutcome, where they would throw.
  void GiveUnknown() { gives_unknown_ = true; }
  bool gives_unknown() const { return gives_unknown_; }

  // Forks do not call it.
  void SetVisitHook(VisitHook hook) { hook_ = std::move(hook); }
  // For the hook: see Visits.
  void NoteLine(size_t depth, size_t words) {
    unhooked_.depth = depth;
    unhooked_.words = words;
  }

  // Calls the hook early each time that positions double in size, as they may soon be too large.
  void NoteSize(size_t words) {
    if (words < std::max<size_t>(2 * unhooked_.most_words, 16)) return;
    unhooked_.most_words = words;
    visits_before_report_ = 0;
  }

  Position KeyOf(PositionView position);

  // Appends the moves from index `first` on, with keys as their targets. `key` must lie outside
  // `moves`, and Referee::Result must give nothing for it.
  void AddMoves(PositionView key, MoveList& moves, size_t first = 0) {
    first == 0 ? CountVisits(1) : budget_.Poll();
    traits_.has_symmetry ? AddSymmetricMoves(key, moves, first)
                         : referee_->ListMoves(key, first, key_shape_.has_turn, moves);
  }
  // The same, with no work for any move but the first.
  void AddFirstMove(PositionView key, MoveList& moves);

  // The outcome if the game is over at `key`. Otherwise appends all its moves.
  std::optional<Integer> Expand(PositionView key, MoveList& moves);

  // For positions that were expanded without it, as by a kernel.
  void CountVisits(uint64_t count) {
    budget_.Poll();
    unreported_ += count;
    unhooked_.count += count;
    if (unhooked_.count < visits_before_report_) return;
    visits_before_report_ = kVisitsPerReport;
    ReportVisits();
    const Visits visits = unhooked_;
    unhooked_.count = 0;
    if (hook_) hook_(visits);
  }
  // Adds the positions expanded since the last report to the budget's progress.
  void ReportVisits();

  const Game* game() const { return game_; }  // Null unless this was made from one.
  Referee& referee() const { return *referee_; }
  const Traits& traits() const { return traits_; }
  const KeyShape& key_shape() const { return key_shape_; }
  Budget& budget() const { return budget_; }

 private:
  static constexpr uint64_t kVisitsPerReport = 256;

  void AddSymmetricMoves(PositionView key, MoveList& moves, size_t first);
  void Merge(MoveList& moves);

  const Game* game_ = nullptr;
  Turn turn_;
  std::unique_ptr<Referee> referee_;
  Traits traits_;
  KeyShape key_shape_;
  Budget& budget_;
  MoveList unmerged_;  // Targets wait here until the referee is free to canonicalize them.
  Position merging_;
  VisitHook hook_;
  uint64_t unreported_ = 0;
  Visits unhooked_;
  uint64_t visits_before_report_ = kVisitsPerReport;
  bool gives_unknown_ = false;
};

}  // namespace zermelo
