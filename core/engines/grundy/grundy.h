#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "core/base/array.h"
#include "core/base/word_index.h"
#include "core/game/game.h"

namespace zermelo {

// The Grundy values of a game with Traits::last_move_wins. Throws Repetition if a position can come
// back. If a call throws, whatever was kept is still true. Not thread-safe.
class GrundyTable {
 public:
  // Another way to the values of parts, which is tried first.
  struct Shortcut {
    std::function<std::optional<Value>(PositionView part)> find;  // The value is the score.
    // Is told of the size and the moves of each part on the way to `root`. Returns true if `find`
    // may now have that.
    std::function<bool(PositionView root, size_t words, size_t moves)> add_work;
  };

  GrundyTable(const Game& game, Budget& budget, Shortcut shortcut);

  // Of a position of the game: for a sum, the exclusive or of its parts' values.
  uint32_t Of(PositionView position);

  // Of one part of a sum, or of a whole position of any other game.
  uint32_t OfPart(PositionView part);

 private:
  using Id = WordIndex::Id;
  static constexpr uint32_t kUnknown = UINT32_MAX;
  static constexpr uint32_t kWaiting = kUnknown - 1;  // For the parts that its moves leave.

  uint32_t ValueOrDefer(PositionView part);
  Id IdOf(PositionView part);
  bool Finish(PositionView root);
  bool TryToValue(Id id, size_t& moves);
  void DropAgenda();
  std::vector<Position> CurrentPath() const;

  Budget& budget_;
  const Game& rules_;  // The game of one part.
  Traits traits_;
  std::unique_ptr<Referee> referee_;
  std::unique_ptr<Referee> symmetry_;  // Canonicalizes while referee_ is in a visit.
  WordIndex index_;
  Array<uint32_t> values_;
  Array<Id> agenda_;  // A stack of parts to value.
  Shortcut shortcut_;
  // For each exclusive or of values: the last call of TryToValue in which a move had it.
  Array<uint64_t> reached_;
  uint64_t attempt_ = 0;
};

}  // namespace zermelo
