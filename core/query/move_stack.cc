#include "core/query/move_stack.h"

namespace zermelo {

void MoveStack::Pop() {
  Truncate(frames_.back().start);
  frames_.Truncate(frames_.size() - 1);
}

std::optional<Move> MoveStack::Next(PositionView position) {
  constexpr size_t kGrowth = 32;
  Frame& frame = frames_.back();
  if (frame.next == moves_.size() && frame.has_more) {
    Truncate(frame.next = frame.start);
    const size_t wanted = frame.made == 0 ? 1 : kGrowth * frame.made;
    frame.has_more = false;
    referee_.MovesFrom(position, frame.made, [&](const MoveView& move) {
      labels_.push_back(move.label());
      charge_.Add(labels_.back().size());
      moves_.Add(move.target, move.points, TurnOf(move.target) == TurnOf(position));
      frame.has_more = moves_.size() - frame.start == wanted;
      return !frame.has_more;
    });
    frame.made += moves_.size() - frame.start;
  }
  if (frame.next == moves_.size()) return std::nullopt;
  const size_t index = frame.next++;
  return Move{CopyOf(moves_.target(index)), moves_.points(index), labels_[index]};
}

void MoveStack::Truncate(size_t size) {
  moves_.Truncate(size);
  for (; labels_.size() > size; labels_.pop_back()) charge_.Remove(labels_.back().size());
}

}  // namespace zermelo
