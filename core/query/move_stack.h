#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "core/base/array.h"
#include "core/game/move_list.h"
#include "core/game/referee.h"

namespace zermelo {

// A move, copied out of a Referee's visit.
struct Move {
  Position target;
  Integer points;
  std::string label;
};

// The moves still to be tried at each position on the way down a tree. They are made in growing
// batches: a move can be dear, and so can running through those before it once more.
class MoveStack {
 public:
  // Both must outlive it.
  MoveStack(Referee& referee, Budget& budget)
      : referee_(referee), frames_(budget), moves_(budget), labels_(budget), charge_(budget) {}

  // Goes down to a position, of which all the moves or none are to be tried.
  void Push(bool has_moves) { frames_.push_back({moves_.size(), moves_.size(), 0, has_moves}); }
  void Pop();

  // The next move at the last frame, which is at `position`.
  std::optional<Move> Next(PositionView position);

 private:
  struct Frame {
    size_t start;  // In moves_, of its batch.
    size_t next;
    size_t made;  // In all its batches.
    bool has_more;
  };

  void Truncate(size_t size);

  Referee& referee_;
  Array<Frame> frames_;
  MoveList moves_;
  ChargedVector<std::string> labels_;  // One for each of moves_.
  MemoryCharge charge_;
};

}  // namespace zermelo
