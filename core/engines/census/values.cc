// Values here are the first player's, so a position takes the greatest of its moves' if it is that
// player's turn and the least if not, whoever moves next.

#include "core/engines/census/values.h"

#include <algorithm>
#include <mutex>
#include <utility>
#include <vector>

#include "core/base/prefetch.h"
#include "core/engines/graph/parents.h"
#include "core/engines/minimax/graph_solver.h"
#include "core/game/fault.h"

namespace zermelo {
namespace {

int32_t CodeAt(const Edges& edges, size_t i, const Array<int32_t>& codes) {
  const int64_t side = edges.turns[i] == 0 ? 1 : -1;
  if (edges.is_ending(i)) return static_cast<int32_t>(side * edges.outcomes[i]);
  int64_t best = INT64_MIN;
  for (const size_t move : edges.moves(i)) {
    best = std::max(best, MeritOfCode(side * codes[edges.targets[move]]));
  }
  return static_cast<int32_t>(side * (MeritOfCode(best) + SignOfCode(best)));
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

struct Vertex {
  // One of its moves leads to a position with this code, which is no draw. Gives whether that
  // decides it.
  bool Learn(int32_t child) {
    if (code != 0) return false;
    const int32_t winner = child > 0 ? 1 : -1;
    if ((open_moves > 0) != (winner > 0)) {
      open_moves += winner;
      if (open_moves != 0) return false;
    }
    code = child + winner;
    return true;
  }

  // The moves that are not yet known to lose, negated if the second player is to move.
  int32_t open_moves;
  int32_t code;
};

// Retrograde analysis: a position is won once one move wins, and lost once all its moves lose. They
// are decided in order of distance, so a win is found by its quickest move and a loss by its
// slowest.
Array<Vertex> WorkBack(StateSpace& space) {
  Budget& budget = space.budget();
  Array<Vertex> vertices(budget, space.size());
  Parents parents(space.size(), budget);
  space.InOrder({0, space.size()}, [&](const Edges& edges) {
    for (const Edges::Id target : edges.targets) parents.Count(target);
  });
  parents.EndCounting();
  Array<Edges::Id> decided(budget);
  space.InOrder({0, space.size()}, [&](const Edges& edges) {
    for (size_t i = 0; i < edges.size(); ++i) {
      const int64_t side = edges.turns[i] == 0 ? 1 : -1;
      Vertex& vertex = vertices[edges.ids[i]];
      vertex.open_moves = static_cast<int32_t>(side * (edges.starts[i + 1] - edges.starts[i]));
      if (edges.is_ending(i)) vertex.code = static_cast<int32_t>(side * edges.outcomes[i]);
      if (vertex.code != 0) decided.push_back(edges.ids[i]);
      for (const size_t move : edges.moves(i)) parents.Add(edges.ids[i], edges.targets[move]);
    }
  });
  for (size_t next = 0; next < decided.size(); ++next) {
    budget.Poll();
    const int32_t code = vertices[decided[next]].code;
    for (const Edges::Id id : parents.Of(decided[next])) {
      if (vertices[id].Learn(code)) decided.push_back(id);
    }
  }
  return vertices;
}

std::unique_ptr<GraphValues> SolveScoresWithCycles(StateSpace& space) {
  Budget& budget = space.budget();
  ValueScale scale(/*is_scored=*/true, budget);
  GameGraph graph(budget);
  Array<Worth> leads(budget, space.size());
  space.InOrder({0, space.size()}, [&](const Edges& edges) {
    for (size_t i = 0; i < edges.size(); ++i) {
      if (edges.is_ending(i)) leads[edges.ids[i]] = scale.Of(edges.Lead(i, edges.outcomes[i]));
      for (const size_t move : edges.moves(i)) {
        graph.targets.push_back(edges.targets[move]);
        graph.leads.push_back(scale.Of(edges.Lead(i, edges.points[move])));
      }
      graph.EndVertex(edges.turns[i]);
    }
  });
  space.DropEdges();
  GraphSolver solver(graph, scale);
  std::vector<Position> way;
  for (const Edges::Id id : solver.WayRoundCycleWithPoints()) way.push_back(CopyOf(space[id]));
  if (!way.empty()) throw Repetition(kCycleCarriesPoints, std::move(way));
  solver.Solve(/*player=*/0, leads);

  auto values = std::make_unique<GraphValues>(budget);
  values->has_scored_cycles = true;
  values->scores.reserve(space.size());
  for (Edges::Id id = 0; id < space.size(); ++id) {
    values->digits.Add(values->scores.emplace_back(*scale.ScoreOf(leads[id])).heap_bytes());
    values->counts.Add(graph.turns[id] == 0 ? leads[id] : -leads[id]);
  }
  return values;
}

}  // namespace

std::unique_ptr<GraphValues> SolveBackward(StateSpace& space, const TopologicalOrder& order) {
  const bool is_scored = space.traits().scored;
  auto values = std::make_unique<GraphValues>(space.budget());
  Array<int32_t>& codes = values->codes;
  ChargedVector<Integer>& scores = values->scores;
  is_scored ? scores.resize(space.size()) : codes.Resize(space.size());
  std::mutex mutex;
  space.Backward(order, [&](const Edges& edges) {
    const auto prefetch = [&](Edges::Id id) {
      is_scored ? StartLoading(&scores[id]) : StartLoading(&codes[id]);
    };
    for (size_t i = 0; i < edges.size(); ++i) prefetch(edges.ids[i]);
    std::ranges::for_each(edges.targets, prefetch);
    ValueCounts counts;
    size_t bytes = 0;
    for (size_t i = 0; i < edges.size(); ++i) {
      const int64_t side = edges.turns[i] == 0 ? 1 : -1;
      if (is_scored) {
        const Integer& score = scores[edges.ids[i]] = ScoreAt(edges, i, scores);
        bytes += score.heap_bytes();
        counts.Add(side * score.sign());
      } else {
        codes[edges.ids[i]] = CodeAt(edges, i, codes);
        counts.Add(side * codes[edges.ids[i]]);
      }
    }
    const std::scoped_lock lock(mutex);
    values->digits.Add(bytes);
    values->counts += counts;
  });
  return values;
}

std::unique_ptr<GraphValues> SolveWithCycles(StateSpace& space) {
  if (space.traits().scored) return SolveScoresWithCycles(space);
  const Array<Vertex> vertices = WorkBack(space);
  auto values = std::make_unique<GraphValues>(space.budget());
  values->codes.Resize(space.size());
  for (Edges::Id id = 0; id < space.size(); ++id) {
    values->codes[id] = vertices[id].code;
    values->counts.Add(TurnOf(space[id]) == 0 ? vertices[id].code : -vertices[id].code);
  }
  return values;
}

}  // namespace zermelo
