#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/query/query_context.h"
#include "core/query/verdict.h"

namespace zermelo {

inline constexpr size_t kMostTreeNodes = 100'000;

struct TreeOptions {
  std::optional<uint64_t> depth;
  // Keep one move for the winner and every reply for the loser. In a drawn game, the player to move
  // takes the winner's part.
  bool strategy = false;
  // Give each position once, where a shortest line reaches it, and its score without the points
  // that were won on the way. Every other move to it is a kShared node.
  bool graph = false;
  bool keeps_symmetric = false;  // In a graph: positions that `canonical` makes equal stay apart.
  size_t most_nodes = kMostTreeNodes;  // A larger tree is refused. It cannot be raised.
};

struct TreeNode {
  // Why a node has the children that it has.
  enum class Kind {
    kInner,
    kEnding,
    kCut,      // At the depth asked for.
    kRepeats,  // The position is also one of its ancestors.
    kShared,   // In a strategy or a graph: play goes on as at `same_as`.
    kUnknown,  // The rules give UNKNOWN.
  };

  std::optional<size_t> parent;
  size_t depth = 0;
  Step step;  // The move that leads here, if any, and the position.
  int turn = 0;
  // With best play from here, unless that depends on UNKNOWN. Its distance counts from here too.
  std::optional<Verdict> verdict;
  Kind kind = Kind::kInner;
  std::optional<size_t> same_as;
  std::optional<size_t> best_child;    // In a graph: the node of the move that Evaluate gives.
  std::optional<size_t> symmetric_to;  // With `keeps_symmetric`: as in LegalMove, but a node.
  bool best = false;                   // The move is known to keep its parent's verdict.
  bool main_line = false;              // It is on one line of best play from the root.
};

// Solves the root of a tree, and gives the turn that has one move in its strategy. Throws Error if
// a strategy is asked for, and the verdict is unknown.
int SolveRoot(Walk& walk, const TreeOptions& options);

// The nodes, each before its children, which are in the rules' order.
std::vector<TreeNode> BuildTree(QueryContext& context, const TreeOptions& options = {});

}  // namespace zermelo
