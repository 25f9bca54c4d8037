#include "core/query/tree_limits.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/error.h"

namespace zermelo {

void TreeLimits::RequireRoom(size_t count) const {
  const size_t most = std::min(options_.most_nodes, kMostTreeNodes);
  if (count < most) return;
  throw Error(
      Reason::kLimitPassed,
      fmt::format("the {} has more than {} {}, the limit for this format; narrow it with "
                  "{}--depth N{}{} or --after MOVES",
                  options_.graph ? "graph" : "tree", most, options_.graph ? "moves" : "nodes",
                  options_.depth ? "a smaller " : "", options_.strategy ? "" : ", --strategy",
                  options_.graph ? "" : ", --graph"));
}

void TreeLimits::Charge(const TreeNode& node) {
  constexpr size_t kMostTextMiB = 64;  // Of all the positions.
  charge_.Add(2 * sizeof(node) + node.step.position.size() +
              node.step.packed.size() * sizeof(uint64_t));
  text_bytes_ += node.step.position.size();
  if (text_bytes_ <= kMostTextMiB << 20) return;
  throw Error(Reason::kLimitPassed,
              fmt::format("the tree's positions pass the limit of {} MiB of text; narrow it with "
                          "--depth N or --strategy, or use `analyze`",
                          kMostTextMiB));
}

}  // namespace zermelo
