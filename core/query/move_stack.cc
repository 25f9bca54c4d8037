#include "core/query/move_stack.h"

namespace zermelo {

void MoveStack::Pop() {
  Truncate(forks_.back().start);
  forks_.Truncate(forks_.size() - 1);
}

std::optional<Move> MoveStack::Next(PositionView position) {
  constexpr size_t kGrowth = 32;
  Fork& fork = forks_.back();
  if (fork.next == moves_.size() && fork.has_more) {
    Truncate(fork.next = fork.start);
    const size_t wanted = fork.made == 0 ? 1 : kGrowth * fork.made;
    fork.has_more = false;
    referee_.MovesFrom(position, fork.made, [&](const MoveView& move) {
      labels_.push_back(move.label());
      charge_.Add(labels_.back().size());
      moves_.Add(move.target, move.points, TurnOf(move.target) == TurnOf(position));
      fork.has_more = moves_.size() - fork.start == wanted;
      return !fork.has_more;
    });
    fork.made += moves_.size() - fork.start;
  }
  if (fork.next == moves_.size()) return std::nullopt;
  const size_t index = fork.next++;
  return Move{CopyOf(moves_.target(index)), moves_.points(index), labels_[index]};
}

void MoveStack::Truncate(size_t size) {
  moves_.Truncate(size);
  for (; labels_.size() > size; labels_.pop_back()) charge_.Remove(labels_.back().size());
}

}  // namespace zermelo
