#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "core/base/array.h"
#include "core/base/word_index.h"
#include "core/game/game.h"

namespace zermelo {

// The Grundy values of a game with Traits::last_move_wins. Throws Repetition if a position can come
// back. If a call throws, whatever was kept is still true. Not thread-safe.
class GrundyTable {
 public:
  GrundyTable(const Game& game, Budget& budget);

  // Of a position of the game: for a sum, the exclusive or of its parts' values.
  uint32_t Of(PositionView position);

  // Of one part of a sum, or of a whole position of any other game.
  uint32_t OfPart(PositionView part);

 private:
  using Id = WordIndex::Id;
  static constexpr uint32_t kUnknown = UINT32_MAX;
  static constexpr uint32_t kWaiting = UINT32_MAX - 1;  // For the parts that its moves leave.

  Id IdOf(PositionView part);
  void Finish();
  bool TryToValue(Id id);
  std::vector<Position> Trail() const;

  Budget& budget_;
  const Game& rules_;  // The game of one part.
  Traits traits_;
  std::unique_ptr<Referee> referee_;
  std::unique_ptr<Referee> symmetry_;  // Canonicalizes while referee_ is in a visit.
  WordIndex index_;
  Array<uint32_t> values_;
  Array<Id> agenda_;         // A stack of parts to value.
  Array<uint32_t> reached_;  // The values of one part's moves.
};

}  // namespace zermelo
