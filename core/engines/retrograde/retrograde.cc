// Retrograde analysis with stored edges. A breadth-first pass numbers every position that the root
// can reach, and links each to its parents. Then values flow back from the endings: a parent is won
// once one move wins, and lost once all its moves lose. A position that is never decided is a draw,
// since neither player can force an end. The graph is kept, and a later root adds only the
// positions that are new, taking those solved before as endings. An analysis that its hook has
// stopped goes on at the next call, for that call's root too.

#include "core/engines/retrograde/retrograde.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "core/base/array.h"
#include "core/base/word_index.h"
#include "core/engines/graph/bulk_expander.h"
#include "core/game/choice.h"
#include "core/game/fault.h"

namespace zermelo {
namespace {

using Id = WordIndex::Id;

struct Node {
  uint64_t first_edge = 0;  // Into this node, in the current Analysis. Edges count from 1.
  uint32_t open_moves = 0;  // Those not yet known to lose.
  uint32_t distance = 0;
  int outcome = kDraw;
};

// The positions listed so far. Between analyses every one of them is solved.
struct Graph {
  Graph(size_t key_words, Budget& budget) : index(key_words, budget), nodes(budget) {}

  WordIndex index;
  Array<Node> nodes;
};

// Solves the positions that some roots add to the graph.
class Analysis {
 public:
  Analysis(Graph& graph, Expander& expander)
      : graph_(graph),
        expander_(expander),
        root_(graph.index.size()),
        next_(root_),
        edges_(expander.budget(), 1),
        seeds_(expander.budget()),
        decided_(expander.budget()) {}

  // The first root. The positions before it are solved.
  Id root() const { return root_; }

  // Lists up to `most` more of the index's positions. Returns how many, which is 0 once all are.
  Id ListMore(Id most, BulkExpander& bulk) {
    const Id count = std::min(graph_.index.size() - next_, most);
    if (count == 0) return 0;
    bulk.Explore({next_, count}, graph_.index, [&](const Expansions& batch) {
      graph_.nodes.Extend(batch.numbered(), {});
      for (size_t i = 0; i < batch.edges().size(); ++i) Link(batch, i);
    });
    next_ += count;
    return count;
  }

  void Finish() {
    WorkBack();
    for (Id id = root_; id < graph_.index.size(); ++id) graph_.nodes[id].first_edge = 0;
  }

  // REQUIRES: there is one root. A position's oldest edge comes from the one that first led to it.
  std::vector<Position> PathTo(Id id) const {
    std::vector<Position> path = {CopyOf(graph_.index[id])};
    while (id != root_) {
      uint64_t at = graph_.nodes[id].first_edge;
      while (edges_[at].next != 0) at = edges_[at].next;
      id = edges_[at].parent;
      path.push_back(CopyOf(graph_.index[id]));
    }
    std::ranges::reverse(path);
    return path;
  }

 private:
  struct Edge {
    uint64_t next;
    Id parent;
    bool goes_again;
  };

  void Link(const Expansions& batch, size_t i) {
    const Edges& listed = batch.edges();
    const Id id = listed.ids[i];
    if (listed.is_ending(i)) {
      graph_.nodes[id].outcome = static_cast<int>(listed.outcomes[i]);
      if (listed.outcomes[i] != kDraw) seeds_.push_back(id);
    }
    graph_.nodes[id].open_moves = static_cast<uint32_t>(listed.starts[i + 1] - listed.starts[i]);
    for (const size_t move : listed.moves(i)) {
      const Id target = listed.targets[move];
      Node& child = graph_.nodes[target];
      if (target < root_ && child.outcome == kDraw) continue;
      if (target < root_ && child.first_edge == 0) seeds_.push_back(target);
      edges_.push_back({child.first_edge, id, batch.goes_again(i, move)});
      child.first_edge = edges_.size() - 1;
    }
  }

  // Takes decided positions in order of distance, so that a win is first found by its quickest move
  // and a loss last by its slowest.
  void WorkBack() {
    const auto distance = [&](Id id) { return graph_.nodes[id].distance; };
    std::ranges::sort(seeds_, {}, distance);
    size_t seed = 0;
    size_t next = 0;
    while (seed < seeds_.size() || next < decided_.size()) {
      expander_.budget().Poll();
      const bool takes_seed =
          next == decided_.size() ||
          (seed < seeds_.size() && distance(seeds_[seed]) <= distance(decided_[next]));
      TellParents(graph_.nodes[takes_seed ? seeds_[seed++] : decided_[next++]]);
    }
  }

  void TellParents(Node& child) {
    for (uint64_t at = std::exchange(child.first_edge, 0); at != 0; at = edges_[at].next) {
      Node& parent = graph_.nodes[edges_[at].parent];
      if (parent.outcome != kDraw) continue;
      const bool wins = (child.outcome == kWin) == edges_[at].goes_again;
      if (!wins && --parent.open_moves > 0) continue;
      parent.outcome = wins ? kWin : kLoss;
      parent.distance = child.distance + 1;
      decided_.push_back(edges_[at].parent);
    }
  }

  Graph& graph_;
  Expander& expander_;
  Id root_;
  Id next_;  // To list.
  Array<Edge> edges_;
  Array<Id> seeds_;  // Won or lost from the outset: endings, and positions solved before.
  Array<Id> decided_;
};

class EdgeSolver final : public RetrogradeSolver {
 public:
  EdgeSolver(Expander& expander, const SearchTuning& tuning, VisitHook hook)
      : expander_(expander), bulk_(expander, tuning.worth_sharing), hook_(std::move(hook)) {}

  Value Solve(PositionView position) override {
    expander_.budget().progress().NoteEngine("retrograde analysis with edges");
    const Position key = expander_.KeyOf(position);
    if (!IsListed(key)) Analyze(key);
    const Node& node = graph_->nodes[*graph_->index.Find(key)];
    if (node.outcome == kDraw) return {kDraw};
    return {node.outcome, node.distance};
  }

  size_t BestMove(PositionView position) override {
    return FirstMoveKeepingValue(*this, expander_.referee(), position, expander_.budget());
  }

  bool HasSolved(PositionView position) override { return IsListed(expander_.KeyOf(position)); }

  bool HasNearlySolved(PositionView position) override {
    constexpr Id kMostNew = 1024;
    WordIndex unlisted(expander_.traits().position_words, expander_.budget());
    MoveList moves(expander_.budget());
    unlisted.Add(expander_.KeyOf(position));
    try {
      for (Id id = 0; id < unlisted.size() && unlisted.size() <= kMostNew; ++id) {
        moves.Truncate(0);
        expander_.Expand(unlisted[id], moves);
        for (size_t i = 0; i < moves.size(); ++i) {
          if (!IsListed(moves.target(i))) unlisted.Add(moves.target(i));
        }
      }
    } catch (const Error& error) {
      if (error.ran_out()) throw;
      return false;  // A search may do without the position at which the rules fail.
    }
    return unlisted.size() <= kMostNew;
  }

 private:
  bool IsListed(PositionView key) const {
    const std::optional<Id> id = graph_ ? graph_->index.Find(key) : std::nullopt;
    return id && (!analysis_ || *id < analysis_->root());
  }

  void Analyze(PositionView key) {
    constexpr Id kLeastSlice = 256;
    Id done = 0;
    while (const std::optional<Id> listed = Advance(key, kLeastSlice + done / 8)) {
      done += *listed;
      if (hook_) hook_({.count = *listed});
    }
  }

  // Gives how many positions it has listed, or nothing once `key` is solved.
  std::optional<Id> Advance(PositionView key, Id most) {
    absl::Cleanup forget = [&] {  // Its unsolved positions would pass for draws.
      analysis_.reset();
      graph_.reset();
    };
    if (!graph_) graph_.emplace(expander_.traits().position_words, expander_.budget());
    if (!analysis_) {
      analysis_.emplace(*graph_, expander_);
      has_other_roots_ = false;
    }
    if (graph_->index.Add(key).id != analysis_->root()) has_other_roots_ = true;
    Id listed = 0;
    try {
      listed = analysis_->ListMore(most, bulk_);
    } catch (const Error& error) {
      if (error.ran_out()) throw;
      if (has_other_roots_) return 0;  // This one may not lead there, so it starts again alone.
      throw Fault(error, analysis_->PathTo(bulk_.failed_at()));
    }
    if (listed == 0) {
      analysis_->Finish();
      analysis_.reset();
    }
    std::move(forget).Cancel();
    return listed == 0 ? std::nullopt : std::optional(listed);
  }

  Expander& expander_;
  BulkExpander bulk_;
  VisitHook hook_;
  std::optional<Graph> graph_;
  std::optional<Analysis> analysis_;
  bool has_other_roots_ = false;
};

}  // namespace

std::unique_ptr<RetrogradeSolver> NewRetrogradeSolver(Expander& expander,
                                                      const SearchTuning& tuning, VisitHook hook) {
  return std::make_unique<EdgeSolver>(expander, tuning, std::move(hook));
}

}  // namespace zermelo
