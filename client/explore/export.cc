#include "client/explore/export.h"

#include <fmt/format.h>

#include <optional>
#include <string>
#include <vector>

#include "client/error.h"
#include "client/explore/page.h"
#include "client/json.h"
#include "client/output_file.h"
#include "client/report.h"
#include "client/terminal.h"
#include "client/text/answers.h"
#include "client/text/words.h"

namespace zermelo::client {
namespace {

constexpr uint32_t kMostSavedMoves = 100'000;  // The server's own limit for a graph.
constexpr int kSecondsForDistances = 10;

// Nothing if it is too large.
std::optional<v1::Result> TryGraph(const Command& command, Connection& connection, bool is_strategy,
                                   bool has_distances) {
  v1::Query query = command.query;
  query.set_fastest(has_distances);
  v1::TreeQuery& tree = *query.mutable_tree();
  tree.set_graph(true);
  tree.set_keep_symmetric(true);
  tree.set_strategy(is_strategy);
  tree.set_most_nodes(kMostSavedMoves);
  try {
    return AwaitResult(connection, query, command.progress);
  } catch (const Error& error) {
    if (error.reason() != v1::ERROR_REASON_LIMIT_PASSED) throw;
    return std::nullopt;
  }
}

// A strategy's distances can take far longer to find than the strategy.
std::optional<v1::Result> TryQuickStrategy(Command command, Connection& connection) {
  v1::Budget& budget = *command.query.mutable_budget();
  if (!budget.has_time_limit() || budget.time_limit().seconds() >= kSecondsForDistances)
    budget.mutable_time_limit()->set_seconds(kSecondsForDistances);
  try {
    return TryGraph(command, connection, /*is_strategy=*/true, /*has_distances=*/true);
  } catch (const Error& error) {
    if (error.status() != Exit::kOutOfBudget) throw;
    return std::nullopt;
  }
}

struct Graph {
  v1::Result result;
  bool is_strategy = false;
};

Graph FindGraph(const Command& command, Connection& connection, bool is_scored) {
  std::optional<v1::Result> found =
      TryGraph(command, connection, /*is_strategy=*/false, /*has_distances=*/true);
  if (found) return {*std::move(found)};
  if (!is_scored && !command.query.fastest()) found = TryQuickStrategy(command, connection);
  if (!found) found = TryGraph(command, connection, /*is_strategy=*/true, command.query.fastest());
  if (found) return {*std::move(found), true};
  throw Error(
      Exit::kBadInput,
      fmt::format(
          "a page holds {} moves and 64 MiB of drawings, and even the winner's strategy has more; "
          "begin later in the game with --after MOVES, or make it smaller with name=value",
          Grouped(kMostSavedMoves)));
}

// Empty for a game whose only start is one that is given whole.
std::string DescriptionOf(const v1::Query& query, Connection& connection) {
  try {
    return connection.DescribeGame(query, /*check_canonical=*/false).description();
  } catch (const Error& error) {
    if (error.reason() != v1::ERROR_REASON_BAD_SETTING) throw;
    return "";
  }
}

std::string NumberOrNull(bool is_given, size_t number) {
  return is_given ? std::to_string(number) : "null";
}

// As the SavedPositions of page/types.d.ts.
std::vector<std::string> PositionsJson(const v1::TreeResult& graph) {
  std::vector<size_t> position_of(graph.nodes_size());
  std::vector<size_t> move_of(graph.nodes_size());  // Its index among its parent's.
  size_t count = 0;
  for (const v1::TreeNode& node : graph.nodes()) {
    if (!node.has_same_as()) position_of.at(node.id()) = count++;
  }
  std::vector<std::vector<std::string>> moves(count);
  for (const v1::TreeNode& node : graph.nodes()) {
    if (!node.has_parent()) continue;
    std::vector<std::string>& siblings = moves.at(position_of.at(node.parent()));
    move_of.at(node.id()) = siblings.size();
    siblings.push_back(
        fmt::format("[{},{},{},{}]", JsonString(node.move()), JsonString(node.points()),
                    position_of.at(node.has_same_as() ? node.same_as() : node.id()),
                    NumberOrNull(node.has_symmetric_to(), move_of.at(node.symmetric_to()))));
  }
  std::vector<std::string> positions;
  for (const v1::TreeNode& node : graph.nodes()) {
    if (node.has_same_as()) continue;
    positions.push_back(
        fmt::format("[{},{},{},{},{},{},[{}]]", JsonString(node.position()),
                    node.turn() == v1::PLAYER_FIRST ? 0 : 1, static_cast<int>(node.winner()),
                    node.has_score() ? JsonString(node.score()) : "null",
                    NumberOrNull(node.has_distance(), node.distance()),
                    NumberOrNull(node.has_best_child(), move_of.at(node.best_child())),
                    fmt::join(moves.at(positions.size()), ",")));
  }
  return positions;
}

}  // namespace

void ExportPage(const Command& command, Connection& connection) {
  const std::string& path = command.explore.html;
  CheckWritable("page", path);
  v1::Query look = command.query;
  look.mutable_look();
  const v1::Result start = AwaitResult(connection, look, command.progress);
  const v1::Subject& subject = start.subject();
  const Graph graph = FindGraph(command, connection, subject.scored());
  const std::vector<std::string> positions = PositionsJson(graph.result.tree());
  const std::string description = DescriptionOf(command.query, connection);
  const std::string json = fmt::format(
      R"({{"title":{},"description":{},"parameters":{},"after":{},"notes":{},"totals":{},"isStrategy":{},"positions":[{}]}})",
      JsonString(subject.title()), JsonString(description), JsonStrings(subject.parameters()),
      JsonStrings(subject.after()), JsonStrings(Caveats(graph.result)),
      subject.scored()
          ? JsonStrings(std::vector{start.look().first_total(), start.look().second_total()})
          : "null",
      graph.is_strategy, fmt::join(positions, ","));
  WriteFile("page", path, SavedPage(json).html);
  const char* plan = graph.result.tree().winner() == v1::WINNER_DRAW
                         ? "a strategy that holds the draw"
                         : "the winner's strategy";
  PrintText(fmt::format("{} has {}: {}.{}\n", path, graph.is_strategy ? plan : "the whole game",
                        Counted(positions.size(), "position"),
                        graph.is_strategy ? " The whole game is too large." : ""));
}

}  // namespace zermelo::client
