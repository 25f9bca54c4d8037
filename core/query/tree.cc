#include "core/query/tree.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>
#include "core/query/graph.h"
#include "core/query/tree_limits.h"

namespace zermelo {
namespace {

using Kind = TreeNode::Kind;

class TreeBuilder {
 public:
  TreeBuilder(QueryContext& context, const TreeOptions& options)
      : walk_(context.Rewind()),
        options_(options),
        progress_(context.budget().progress()),
        limits_(options, context.budget()),
        planned_(0, context.budget()) {}

  std::vector<TreeNode> Grow() && {
    if (!options_.strategy) CountWithoutSolving();
    progress_.SetPhase("solving");
    planner_ = SolveRoot(walk_, options_);
    progress_.SetPhase("growing the tree");
    walk_.Traverse([&] { return Arrive(); });
    return std::move(nodes_);
  }

 private:
  // So that a tree too large is refused at once, even if the game would take hours to solve.
  void CountWithoutSolving() {
    size_t count = 0;
    walk_.Traverse([&] {
      limits_.RequireRoom(count++);
      return KindHere() == Kind::kInner ? Walk::Next::kDescend : Walk::Next::kSkip;
    });
  }

  Kind KindHere() {
    if (walk_.IsUnknown()) return Kind::kUnknown;
    if (walk_.Ending()) return Kind::kEnding;
    if (walk_.occurrences() > 1) return Kind::kRepeats;
    return walk_.depth() == options_.depth ? Kind::kCut : Kind::kInner;
  }

  Walk::Next Arrive() {
    limits_.RequireRoom(nodes_.size());
    path_.resize(walk_.depth());
    TreeNode node = {.depth = walk_.depth(),
                     .step = walk_.LastStep(),
                     .turn = walk_.turn(),
                     .verdict = walk_.JudgeIfKnown(),
                     .kind = KindHere(),
                     .best = true,
                     .main_line = true};
    const std::optional<Verdict> from_root = node.verdict;
    if (from_root && from_root->distance)
      *node.verdict->distance -= static_cast<int64_t>(node.depth);
    if (!path_.empty()) {
      Frame& frame = path_.back();
      node.parent = frame.node;
      node.best = from_root && from_root == frame.from_root;
      node.main_line = nodes_[frame.node].main_line && node.step.move == frame.best_move;
    }
    if (options_.strategy && node.kind == Kind::kInner && !node.main_line) Share(node);
    limits_.Charge(node);
    nodes_.push_back(node);
    if (node.kind != Kind::kInner) return Walk::Next::kSkip;

    const bool is_planned = options_.strategy && node.turn == planner_;
    path_.push_back({nodes_.size() - 1, from_root});
    if (node.main_line && from_root) path_.back().best_move = walk_.LabelOf(walk_.BestMove());
    return is_planned ? Walk::Next::kDescendByBestMove : Walk::Next::kDescend;
  }

  // A plan need say only once what to do in a position.
  void Share(TreeNode& node) {
    Position key = CopyOf(walk_.position());
    AppendInteger(walk_.margin(), key);
    if (options_.depth) key.push_back(node.depth);
    const auto [id, is_new] = planned_.Add(key);
    if (is_new) {
      planned_at_.push_back(nodes_.size());
    } else {
      node.kind = Kind::kShared;
      node.same_as = planned_at_[id];
    }
  }

  // An ancestor of the node being added.
  struct Frame {
    size_t node;
    std::optional<Verdict> from_root;
    std::optional<std::string> best_move;  // Only on the main line.
  };

  Walk& walk_;
  const TreeOptions& options_;
  Progress& progress_;
  TreeLimits limits_;
  int planner_ = 0;
  std::vector<TreeNode> nodes_;
  std::vector<Frame> path_;
  WordIndex planned_;
  std::vector<size_t> planned_at_;
};

}  // namespace

int SolveRoot(Walk& walk, const TreeOptions& options) {
  const auto judge = [&] { return walk.JudgeAndReport().winner; };
  const Winner winner = options.strategy ? judge() : IfKnown(judge).value_or(Winner::kDraw);
  return winner == Winner::kDraw ? walk.turn() : static_cast<int>(winner == Winner::kSecond);
}

std::vector<TreeNode> BuildTree(QueryContext& context, const TreeOptions& options) {
  return context.Checked([&] {
    return MindingCycles([&] {
      return options.graph ? BuildGraph(context, options) : TreeBuilder(context, options).Grow();
    });
  });
}

}  // namespace zermelo
