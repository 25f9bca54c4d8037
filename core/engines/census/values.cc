// Values here are the first player's, so a position takes the greatest of its moves' if it is that
// player's turn and the least if not, whoever moves next.

#include "core/engines/census/values.h"

#include <algorithm>
#include <mutex>
#include <numeric>

#include "core/base/prefetch.h"

namespace zermelo {
namespace {

void CountValue(int sign, int turn, ValueCounts& counts) {
  const int own = turn == 0 ? sign : -sign;
  counts.won += own > 0 ? 1 : 0;
  counts.lost += own < 0 ? 1 : 0;
  counts.drawn += own == 0 ? 1 : 0;
}

int WinnerAt(const Edges& edges, size_t i, const Array<int8_t>& winners) {
  const int side = edges.turns[i] == 0 ? 1 : -1;
  int best = edges.is_ending(i) ? static_cast<int>(edges.outcomes[i]) : kLoss;
  for (const size_t move : edges.moves(i)) {
    best = std::max(best, side * winners[edges.targets[move]]);
  }
  return side * best;
}

Integer ScoreAt(const Edges& edges, size_t i, const ChargedVector<Integer>& scores) {
  if (edges.is_ending(i)) return edges.Lead(i, edges.outcomes[i]);
  Integer best;
  for (const size_t move : edges.moves(i)) {
    Integer score = edges.Lead(i, edges.points[move]) + scores[edges.targets[move]];
    if (move == edges.starts[i] || (edges.turns[i] == 0 ? score > best : score < best)) {
      best = std::move(score);
    }
  }
  return best;
}

// The moves that lead to each position.
struct Parents {
  explicit Parents(StateSpace& space)
      : starts(space.budget(), size_t{space.size()} + 1), ids(space.budget()) {
    const IdList all = {0, space.size()};
    space.InOrder(all, [&](const Edges& edges) {
      for (const Edges::Id target : edges.targets) ++starts[target];
    });
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    ids.Resize(starts.back());
  }

  // Once for every move, before any is read.
  void Add(Edges::Id parent, Edges::Id child) { ids[--starts[child]] = parent; }
  std::span<const Edges::Id> Of(Edges::Id child) const {
    return {ids.begin() + starts[child], ids.begin() + starts[child + 1]};
  }

  Array<size_t> starts;
  Array<Edges::Id> ids;
};

}  // namespace

ValueCounts SolveBackward(StateSpace& space, const TopologicalOrder& order) {
  Budget& budget = space.budget();
  const bool is_scored = space.traits().scored;
  Array<int8_t> winners(budget, is_scored ? 0 : space.size());
  ChargedVector<Integer> scores(is_scored ? space.size() : 0, budget);
  std::mutex mutex;
  MemoryCharge digits(budget);
  ValueCounts total;
  space.Backward(order, [&](const Edges& edges) {
    const auto prefetch = [&](Edges::Id id) {
      is_scored ? StartLoading(&scores[id]) : StartLoading(&winners[id]);
    };
    for (size_t i = 0; i < edges.size(); ++i) prefetch(edges.ids[i]);
    std::ranges::for_each(edges.targets, prefetch);
    ValueCounts counts;
    size_t bytes = 0;
    for (size_t i = 0; i < edges.size(); ++i) {
      if (is_scored) {
        const Integer& score = scores[edges.ids[i]] = ScoreAt(edges, i, scores);
        bytes += score.heap_bytes();
        CountValue(score.sign(), edges.turns[i], counts);
      } else {
        const int winner = WinnerAt(edges, i, winners);
        winners[edges.ids[i]] = static_cast<int8_t>(winner);
        CountValue(winner, edges.turns[i], counts);
      }
    }
    const std::scoped_lock lock(mutex);
    digits.Add(bytes);
    total += counts;
  });
  return total;
}

// Retrograde analysis: a position is won once one move wins, and lost once all its moves lose.
ValueCounts SolveWithCycles(StateSpace& space) {
  struct Vertex {
    uint32_t open_moves;  // Those not yet known to lose.
    int16_t side;         // The winner that the player to move wants.
    int16_t winner;
  };
  Budget& budget = space.budget();
  Parents parents(space);
  Array<Vertex> vertices(budget, space.size());
  Array<Edges::Id> decided(budget);
  space.InOrder({0, space.size()}, [&](const Edges& edges) {
    for (size_t i = 0; i < edges.size(); ++i) {
      Vertex& vertex = vertices[edges.ids[i]];
      vertex.open_moves = static_cast<uint32_t>(edges.starts[i + 1] - edges.starts[i]);
      vertex.side = static_cast<int16_t>(1 - 2 * edges.turns[i]);
      if (edges.is_ending(i)) vertex.winner = static_cast<int16_t>(vertex.side * edges.outcomes[i]);
      if (vertex.winner != kDraw) decided.push_back(edges.ids[i]);
      for (const size_t move : edges.moves(i)) parents.Add(edges.ids[i], edges.targets[move]);
    }
  });
  for (size_t next = 0; next < decided.size(); ++next) {
    budget.Poll();
    const int16_t winner = vertices[decided[next]].winner;
    for (const Edges::Id id : parents.Of(decided[next])) {
      Vertex& parent = vertices[id];
      if (parent.winner != kDraw || (winner != parent.side && --parent.open_moves > 0)) continue;
      parent.winner = winner;
      decided.push_back(id);
    }
  }
  ValueCounts counts;
  for (const Vertex& vertex : vertices) CountValue(vertex.winner, vertex.side > 0 ? 0 : 1, counts);
  return counts;
}

}  // namespace zermelo
