#include "client/tree/graphviz.h"

#include <fmt/core.h>
#include <sys/wait.h>

#include <csignal>
#include <cstdio>

#include <set>
#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "client/error.h"
#include "client/terminal.h"
#include "client/text/answers.h"
#include "client/text/verdicts.h"
#include "client/text/words.h"
#include "client/tree/outline.h"

namespace zermelo::client {
namespace {

constexpr size_t kLongestLine = 120;
constexpr int kMostLines = 30;

// In quotes, with each line to the left. Graphviz reads both backslashes and HTML's entities there.
std::string Label(const std::string& text) {
  std::string label = "\"";
  int lines = 0;
  for (const auto line : absl::StrSplit(absl::StripTrailingAsciiWhitespace(text), '\n')) {
    if (++lines > kMostLines) return label + "...\\l\"";
    const std::string printable = Printable(std::string(line));
    label += absl::StrReplaceAll(
        Width(printable) > kLongestLine ? Shorten(printable, kLongestLine) : printable,
        {{"\\", "\\\\"}, {"\"", "\\\""}, {"&", "&amp;"}});
    label += "\\l";
  }
  return label + '"';
}

// They differ in lightness as well as in hue.
const char* FillFor(v1::Winner winner) {
  if (winner == v1::WINNER_UNSPECIFIED) return "#d9d9d9";
  if (winner == v1::WINNER_DRAW) return "#ffffff";
  return winner == v1::WINNER_FIRST ? "#fbeab4" : "#9fc0e0";
}

// In a graph, two positions may differ only in the turn.
std::string NodeDot(const v1::TreeNode& node, bool is_on_main_line, bool is_graph) {
  const bool is_ending = node.kind() == v1::NODE_KIND_ENDING;
  std::string text(absl::StripTrailingAsciiWhitespace(node.position()));
  if (is_graph && !is_ending) text += fmt::format("\n{} to move", PlayerName(node.turn()));
  if (node.kind() != v1::NODE_KIND_INNER || node.unknown()) text += '\n' + FateText(node);
  return fmt::format("  n{} [label={} fillcolor=\"{}\" style=\"filled{}\"{}{}];\n", node.id(),
                     Label(text), FillFor(node.winner()), is_ending ? "" : ",rounded",
                     is_on_main_line ? " penwidth=2.5" : "",
                     is_graph && !node.has_parent() ? " peripheries=2" : "");
}

// An arrow that `goes_back` has no say in the columns.
std::string EdgeDot(const v1::TreeNode& node, bool goes_back) {
  const char* look = "color=\"#707070\" style=dashed";
  if (node.best()) look = node.main_line() ? "penwidth=3.5" : "penwidth=1.3";
  return fmt::format("  n{} -> n{} [label={} {}{}];\n", node.parent(),
                     node.has_same_as() ? node.same_as() : node.id(), Label(MoveText(node)), look,
                     goes_back ? " constraint=false" : "");
}

// Columns take minutes to lay out, and cannot be read, if many arrows go across them.
const char* LayoutFor(const v1::TreeQuery& query, const v1::TreeResult& tree) {
  constexpr int kMostMovesInColumns = 200;
  if (!query.graph()) return "rankdir=LR ordering=out nodesep=0.14 ranksep=0.25";
  if (tree.nodes_size() <= kMostMovesInColumns) return "rankdir=LR nodesep=0.14 ranksep=0.4";
  return R"(layout=sfdp overlap=prism sep="+12" outputorder=edgesfirst)";
}

}  // namespace

std::string TreeDot(const v1::Query& query, const v1::Result& result) {
  const std::string caption =
      Heading(query, result.subject()) + BestPlaySentence(Verdict::Of(result.tree())) + " The " +
      PlayerName(result.subject().turn()) +
      " player is to move.\n"
      "Solid arrows are best moves, thick ones a line of best play, and dashed ones mistakes.\n"
      "Yellow (light): the first player wins from there. Blue (dark): the second. White: a draw." +
      (result.met_unknown()
           ? "\nGrey: unknown, as is whether a dashed arrow to or from one is a mistake."
           : "");
  std::string dot = fmt::format(
      "digraph tree {{\n"
      "  graph [label={} labelloc=t labeljust=l fontname=Helvetica {} pad=0.2];\n"
      "  node [shape=box fontname=Courier fontsize=12 height=0.3 width=0.3 margin=\"0.08,0.04\"];\n"
      "  edge [fontname=Helvetica fontsize=12 arrowsize=0.6];\n",
      Label(caption), LayoutFor(query.tree(), result.tree()));
  const bool is_graph = query.tree().graph();
  std::set<uint32_t> main_line;
  for (const v1::TreeNode& node : result.tree().nodes()) {
    if (node.main_line()) main_line.insert(node.has_same_as() ? node.same_as() : node.id());
  }
  for (const v1::TreeNode& node : result.tree().nodes()) {
    if (!node.has_same_as()) dot += NodeDot(node, main_line.contains(node.id()), is_graph);
    const bool goes_back =
        is_graph && node.has_same_as() &&
        result.tree().nodes(static_cast<int>(node.same_as())).depth() < node.depth();
    if (node.has_parent()) dot += EdgeDot(node, goes_back);
  }
  return dot + "}\n";
}

void PrintAsSvg(const std::string& dot) {
  constexpr int kNotFound = 127;
  EraseStatus();
  // Unlike a signal that is ignored, one that is handled gets its default action back in a child.
  std::signal(SIGPIPE, [](int /*signal*/) {});
  // NOLINTNEXTLINE(bugprone-command-processor): the command is fixed.
  FILE* graphviz = popen("exec dot -Tsvg", "w");
  if (graphviz == nullptr) throw Error(Exit::kFault, "cannot start Graphviz");
  std::fwrite(dot.data(), 1, dot.size(), graphviz);
  const int status = pclose(graphviz);
  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGPIPE) return;  // The reader has had enough.
  if (WIFEXITED(status) && WEXITSTATUS(status) == kNotFound) {
    throw Error(Exit::kFault,
                "--format svg needs Graphviz (Debian's graphviz); install it, or use --format dot");
  }
  if (status != 0) throw Error(Exit::kFault, "Graphviz could not draw the tree");
}

}  // namespace zermelo::client
