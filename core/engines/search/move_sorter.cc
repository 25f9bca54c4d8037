#include "core/engines/search/move_sorter.h"

#include <algorithm>
#include <tuple>

#include "core/engines/search/bit_weights.h"

namespace zermelo {

void MoveSorter::Sort(const Ordering& ordering, const MoveList& moves, Array<size_t>& sorted) {
  if (ranked_.size() > 1) {
    float place = 0;
    for (Ranked& ranked : ranked_) {
      const bool again = moves.goes_again(ranked.move);
      if (again) ranked.replies = 0;
      if (ordering.ties == Ordering::Ties::kBackwards) ranked.tie = --place;
      if (ordering.ties != Ordering::Ties::kWeighed) continue;
      const float worth = ordering.weights->Worth(moves.target(ranked.move));
      ranked.tie = (again ? -worth : worth) - BitWeights::Rounded(moves.points(ranked.move));
    }
    std::ranges::sort(ranked_, [](const Ranked& a, const Ranked& b) {
      return std::tie(a.replies, a.tie, a.move) < std::tie(b.replies, b.tie, b.move);
    });
  }
  for (const Ranked& ranked : ranked_) sorted.push_back(ranked.move);
}

}  // namespace zermelo
