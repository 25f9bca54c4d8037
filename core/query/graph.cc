// A breadth-first pass finds the move by which each position is first reached. A depth-first walk
// then goes down just those moves, and gives every other move as a leaf that names its position.

#include "core/query/graph.h"

#include <algorithm>
#include <optional>

#include "core/engines/graph/expander.h"
#include "core/engines/minimax/components.h"
#include "core/game/fault.h"
#include "core/query/move_keys.h"
#include "core/query/tree_limits.h"

namespace zermelo {
namespace {

class GraphBuilder {
 public:
  GraphBuilder(QueryContext& context, const TreeOptions& options)
      : context_(context),
        walk_(context.Rewind()),
        options_(options),
        limits_(options, context.budget()),
        expander_(context.instance().game(), Expander::Turn::kKeep, context.budget()),
        index_(0, context.budget()) {}

  std::vector<TreeNode> Build() && {
    Progress& progress = context_.budget().progress();
    if (!options_.strategy) walk_.Explained([&] { List(); });  // It may be refused unsolved.
    progress.SetPhase("solving");
    const int planner = SolveRoot(walk_, options_);
    if (options_.strategy) {
      planner_ = planner;
      walk_.Explained([&] { List(); });
    }
    progress.SetPhase("growing the graph");
    walk_.Traverse([&] { return Arrive(); });
    for (size_t i = 0; i < nodes_.size(); ++i) {
      if (nodes_[i].kind == TreeNode::Kind::kShared) nodes_[i].same_as = vertices_[ids_[i]].node;
    }
    if (context_.instance().traits().scored) NoteAnyCycle();
    MarkMainLine();
    return std::move(nodes_);
  }

 private:
  using Id = WordIndex::Id;

  struct Vertex {
    Id parent = 0;
    size_t depth = 0;
    std::optional<size_t> node;
    size_t best_move = 0;  // It is asked for once, so that both passes agree.
  };

  Position KeyOf(PositionView position) {
    return options_.keeps_symmetric ? CopyOf(position) : expander_.KeyOf(position);
  }

  // Each position is expanded in the form in which the walk will meet it, since `canonical` may
  // change which of its moves comes first.
  void List() {
    Referee& referee = context_.instance().referee();
    MoveList forms(context_.budget());
    MoveList moves(context_.budget());
    forms.Add(walk_.position(), 0, false);
    index_.Add(KeyOf(walk_.position()));
    vertices_.emplace_back();
    for (size_t id = 0, count = 1; id < vertices_.size() && vertices_[id].depth != options_.depth;
         ++id) {
      const Position from = CopyOf(forms.target(id));
      const auto expand = [&] {
        moves.Truncate(0);
        if (!referee.IsUnknown(from) && !referee.Result(from))
          referee.ListMoves(from, 0, /*keeps_turn=*/true, moves);
        if (moves.empty() || TurnOf(from) != planner_)
          return std::pair<size_t, size_t>(0, moves.size());
        const size_t best = vertices_[id].best_move =
            context_.instance().solver(context_.goal()).BestMove(from);
        return std::pair(best, best + 1);
      };
      const auto [first, end] = Traced(expand, [&] { return PathTo(static_cast<Id>(id)); });
      limits_.RequireRoom((count += end - first) - 1);
      for (size_t move = first; move < end; ++move) {
        if (!index_.Add(KeyOf(moves.target(move))).is_new) continue;
        forms.Add(moves.target(move), 0, false);
        vertices_.push_back({static_cast<Id>(id), vertices_[id].depth + 1});
      }
    }
  }

  // The walk never repeats a position, so it cannot tell the solver of a cycle.
  void NoteAnyCycle() {
    WideningPlan& widening = context_.instance().plan().widening(context_.goal());
    if (widening.knows_of_cycle()) return;
    std::vector<std::vector<Id>> targets(vertices_.size());
    for (size_t i = 1; i < nodes_.size(); ++i) targets[ids_[*nodes_[i].parent]].push_back(ids_[i]);
    GameGraph graph(context_.budget());
    for (const std::vector<Id>& moves : targets) {
      graph.targets.Append(moves);
      graph.EndVertex(0);
    }
    if (!HasCycle(graph)) return;
    widening.NoteCycle();
    throw BestMovesWentRound();
  }

  std::vector<Position> PathTo(Id id) const {
    std::vector<Position> path = {CopyOf(index_[id])};
    while (id != 0) path.push_back(CopyOf(index_[id = vertices_[id].parent]));
    std::ranges::reverse(path);
    return path;
  }

  Walk::Next Arrive() {
    path_.resize(walk_.depth());
    const bool is_chosen =
        !path_.empty() && path_.back().moves++ == vertices_[ids_[path_.back().node]].best_move;
    if (!path_.empty() && !is_chosen && nodes_[path_.back().node].turn == planner_)
      return Walk::Next::kSkip;
    if (is_chosen) nodes_[path_.back().node].best_child = nodes_.size();
    const Id id = index_.Find(KeyOf(walk_.position())).value();
    Vertex& vertex = vertices_[id];
    const std::optional<Verdict> from_root = walk_.JudgeIfKnown();
    TreeNode node = {.depth = walk_.depth(),
                     .step = walk_.LastStep(),
                     .turn = walk_.turn(),
                     .verdict = from_root ? std::optional(FromHere(*from_root)) : std::nullopt,
                     .kind = TreeNode::Kind::kShared,
                     .best = path_.empty() || (from_root && from_root == path_.back().from_root)};
    if (!path_.empty()) node.parent = path_.back().node;
    if (!path_.empty() && options_.keeps_symmetric) {
      const auto [first, is_new] =
          path_.back().children.emplace(move_keys_.KeyOf(node.step), nodes_.size());
      if (!is_new) node.symmetric_to = first->second;
    }
    if (!vertex.node && (path_.empty() || ids_[*node.parent] == vertex.parent)) {
      vertex.node = nodes_.size();
      node.kind = walk_.depth() == options_.depth ? TreeNode::Kind::kCut : TreeNode::Kind::kInner;
      if (walk_.Ending()) node.kind = TreeNode::Kind::kEnding;
      if (walk_.IsUnknown()) node.kind = TreeNode::Kind::kUnknown;
    }
    limits_.Charge(node);
    nodes_.push_back(node);
    ids_.push_back(id);
    if (node.kind != TreeNode::Kind::kInner) return Walk::Next::kSkip;
    path_.push_back({nodes_.size() - 1, from_root});
    if (node.turn != planner_) vertex.best_move = from_root ? walk_.BestMove() : SIZE_MAX;
    return Walk::Next::kDescend;
  }

  // The root keeps the points of Setup::after, as the verdict of the question does.
  Verdict FromHere(Verdict verdict) const {
    if (verdict.distance) *verdict.distance -= static_cast<int64_t>(walk_.depth());
    if (!verdict.score || walk_.depth() == 0) return verdict;
    const Integer score = *verdict.score - walk_.margin();
    return {score == 0 ? Winner::kDraw : WinnerOf(score > 0 ? 0 : 1), score};
  }

  // It stops at the end, or where a draw comes round.
  void MarkMainLine() {
    for (std::optional<size_t> node = 0; node && !nodes_[*node].main_line;
         node = nodes_[nodes_[*node].same_as.value_or(*node)].best_child) {
      nodes_[*node].main_line = true;
    }
  }

  struct Frame {
    size_t node;
    std::optional<Verdict> from_root;
    size_t moves = 0;                                // That have been made from it.
    absl::flat_hash_map<Position, size_t> children;  // The first node with each key of a move.
  };

  QueryContext& context_;
  Walk& walk_;
  const TreeOptions& options_;
  TreeLimits limits_;
  Expander expander_;
  MoveKeys move_keys_{context_.instance()};
  int planner_ = -1;  // The turn that has only one move, in a strategy.
  WordIndex index_;
  std::vector<Vertex> vertices_;
  std::vector<TreeNode> nodes_;
  std::vector<Id> ids_;  // Of each node's position.
  std::vector<Frame> path_;
};

}  // namespace

std::vector<TreeNode> BuildGraph(QueryContext& context, const TreeOptions& options) {
  return GraphBuilder(context, options).Build();
}

}  // namespace zermelo
