#include "client/tree/outline.h"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "client/text/verdicts.h"
#include "client/text/words.h"

namespace zermelo::client {
namespace {

// Deeper lines are told apart by their numbers alone.
constexpr uint32_t kDeepestIndent = 40;
constexpr size_t kLongestPosition = 80;

}  // namespace

std::string MoveText(const v1::TreeNode& node) {
  if (node.points() == "0") return node.move();
  return fmt::format("{} ({}{})", node.move(), node.points().starts_with('-') ? "" : "+",
                     node.points());
}

std::string FateText(const v1::TreeNode& node) {
  Verdict verdict = Verdict::Of(node);
  if (node.kind() == v1::NODE_KIND_ENDING) {
    verdict.distance.reset();
    return "END: " + OutcomeText(verdict);
  }
  if (node.kind() == v1::NODE_KIND_UNKNOWN) return "UNKNOWN";
  if (node.kind() == v1::NODE_KIND_REPEATS) return "repeats; " + OutcomeText(verdict);
  return OutcomeText(verdict) + (node.kind() == v1::NODE_KIND_CUT ? " ..." : "");
}

std::string TreeText(const v1::TreeQuery& query, const v1::TreeResult& tree) {
  std::vector<bool> is_shared(tree.nodes_size());
  for (const v1::TreeNode& node : tree.nodes()) {
    if (node.has_same_as()) is_shared.at(node.same_as()) = true;
  }
  std::string text = BestPlaySentence(Verdict::Of(tree)) + "\n\n";
  for (const v1::TreeNode& node : tree.nodes()) {
    if (node.has_parent()) {
      for (uint32_t i = 1; i < std::min(node.depth(), kDeepestIndent); ++i) text += "| ";
      text += fmt::format("{} {}. {} {} -> ", node.best() ? '*' : '-', node.depth(),
                          PlayerName(tree.nodes(static_cast<int>(node.parent())).turn()),
                          Shorten(MoveText(node), kLongestPosition));
    }
    text += fmt::format("{}  [{}]", Shorten(node.position(), kLongestPosition), FateText(node));
    if (is_shared[node.id()]) text += fmt::format("  #{}", node.id());
    if (node.has_same_as()) text += fmt::format("  go on as at #{}", node.same_as());
    text += '\n';
  }
  if (query.graph()) {
    const size_t shared = std::ranges::count_if(tree.nodes(), &v1::TreeNode::has_same_as);
    return text +
           fmt::format("\n{} and {}. * marks best play, and [ ] the outcome with best play{}.\n",
                       Counted(tree.nodes_size() - shared, "position"),
                       Counted(tree.nodes_size() - 1, "move"),
                       tree.has_score() ? " from there" : "");
  }
  return text + fmt::format("\n{} in {}. * marks best play, and [ ] the outcome with best play.\n",
                            Counted(tree.nodes_size(), "node"),
                            query.strategy() ? "the plan" : "all");
}

}  // namespace zermelo::client
