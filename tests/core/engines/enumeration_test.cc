#include "core/engines/census/enumeration.h"

#include <gtest/gtest.h>

#include <set>

#include "core/query/game_instance.h"
#include "tests/core/support/graph_game.h"
#include "tests/core/support/minimax.h"

namespace zermelo::testing {
namespace {

// Counts by playing every game out.
class PlainCensus {
 public:
  PlainCensus(GameInstance& instance, const Position& root, const Integer& margin)
      : instance_(instance), minimax_(instance.game(), root) {
    for (const auto& [position, node] : minimax_.nodes()) {
      if (!positions.insert(KeyOf(position)).second) continue;
      if (node.outcome) ++endings;
      ++by_sign[minimax_.ValueOf(position, Goal::kValue).score.sign()];
    }
    Visit(root, margin);
  }

  std::vector<uint64_t> ByPly() const {
    std::vector<uint64_t> sizes;
    sizes.reserve(plies_.size());
    for (const auto& [ply, keys] : plies_) sizes.push_back(keys.size());
    return sizes;
  }

  std::set<Position> positions;
  uint64_t endings = 0;
  std::map<int, uint64_t> by_sign;
  bool cyclic = false;
  int64_t nodes = 0;
  std::map<int, int64_t> games_by_sign;
  Integer highest;
  Integer lowest;

 private:
  Position KeyOf(Position position) {
    if (instance_.traits().has_symmetry) instance_.referee().Canonicalize(position);
    return position;
  }

  void Visit(const Position& position, const Integer& margin) {
    cyclic = cyclic || path_.contains(KeyOf(position));
    if (cyclic) return;
    const auto with = [&](const Integer& points) {
      return TurnOf(position) == 0 ? margin + points : margin - points;
    };
    ++nodes;
    plies_[path_.size()].insert(KeyOf(position));
    const Minimax::Node& node = minimax_.nodes().at(position);
    if (node.outcome) {
      ++games_by_sign[with(*node.outcome).sign()];
      highest = std::max(highest, with(*node.outcome));
      lowest = std::min(lowest, with(*node.outcome));
    }
    path_.insert(KeyOf(position));
    for (const Minimax::Edge& edge : node.edges) Visit(edge.target, with(edge.points));
    path_.erase(KeyOf(position));
  }

  GameInstance& instance_;
  Minimax minimax_;
  std::set<Position> path_;
  std::map<size_t, std::set<Position>> plies_;
};

void ExpectTree(const TreeCounts& tree, PlainCensus& plain, bool scored) {
  EXPECT_EQ(tree.nodes, plain.nodes);
  EXPECT_EQ(tree.first_wins, plain.games_by_sign[1]);
  EXPECT_EQ(tree.second_wins, plain.games_by_sign[-1]);
  EXPECT_EQ(tree.draws, plain.games_by_sign[0]);
  EXPECT_EQ(tree.games, tree.first_wins + tree.second_wins + tree.draws);
  EXPECT_EQ(tree.first_best, scored ? std::optional(plain.highest) : std::nullopt);
  EXPECT_EQ(tree.second_best, scored ? std::optional(-plain.lowest) : std::nullopt);
}

void ExpectCensus(const Shape& shape) {
  for (uint64_t seed = 0; seed < 200 && !::testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Budget budget({.threads = 2});
    GameInstance instance(DefineGraphGame(RandomGraph(shape, seed)), {}, budget);
    const Position root = instance.game().Start({}, static_cast<int>(seed % 2), budget);
    const Integer margin = shape.scored ? 3 : 0;
    PlainCensus plain(instance, root, margin);
    const Census census = Enumerate(instance.game(), root, margin, {.values = true}, budget);
    EXPECT_EQ(census.positions, plain.positions.size());
    EXPECT_EQ(census.endings, plain.endings);
    EXPECT_EQ(census.values->won, plain.by_sign[1]);
    EXPECT_EQ(census.values->lost, plain.by_sign[-1]);
    EXPECT_EQ(census.values->drawn, plain.by_sign[0]);
    ASSERT_EQ(census.cyclic, plain.cyclic);
    ASSERT_NE(census.tree.has_value(), plain.cyclic);
    if (plain.cyclic) continue;
    ExpectTree(*census.tree, plain, shape.scored);
    std::vector<uint64_t> by_ply = plain.ByPly();
    EXPECT_EQ(census.by_ply, by_ply);
    by_ply.resize(std::min<size_t>(by_ply.size(), 3));
    EXPECT_EQ(Enumerate(instance.game(), root, margin, {.depth = 2}, budget).by_ply, by_ply);
  }
}

TEST(Enumeration, WinLossGames) { ExpectCensus({}); }
TEST(Enumeration, ScoredGames) { ExpectCensus({.scored = true}); }
TEST(Enumeration, GamesThatRepeat) { ExpectCensus({.cyclic = true}); }
TEST(Enumeration, Sums) { ExpectCensus({.splits = true, .nodes = 5}); }

}  // namespace
}  // namespace zermelo::testing
