#include "core/engines/census/enumeration.h"

#include <gtest/gtest.h>

#include <array>
#include <set>
#include <string>
#include <utility>

#include "core/game/fault.h"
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

constexpr size_t kNever = SIZE_MAX;

// Between them they take every path, however small the game.
const std::array<CensusTuning, 4> kTunings = {{{},
                                               {.wide_layer = 1},
                                               {{}, /*wide_layer=*/kNever},
                                               {{}, /*wide_layer=*/2, /*keeps_moves=*/false}}};

void ExpectCensus(const Graph& graph, int seed) {
  using Wanted = CensusOptions::Wanted;
  SCOPED_TRACE(seed);
  Budget budget({.threads = 2});
  GameInstance instance(DefineGraphGame(graph), {}, budget);
  const Position root = instance.game().Start({}, seed % 2, budget);
  const Integer margin = graph.scored ? 3 : 0;
  const auto enumerate = [&](const CensusOptions& options) {
    return Enumerate(instance.game(), root, margin, options, budget, kTunings.at(seed / 2 % 4));
  };
  PlainCensus plain(instance, root, margin);
  const Census census = enumerate({.values = true});
  EXPECT_EQ(census.positions, plain.positions.size());
  EXPECT_EQ(enumerate({.wanted = Wanted::kPositions}).positions, census.positions);
  EXPECT_EQ(census.endings, plain.endings);
  EXPECT_EQ(census.values, (ValueCounts{plain.by_sign[1], plain.by_sign[-1], plain.by_sign[0]}));
  ASSERT_EQ(census.cyclic, plain.cyclic);
  ASSERT_NE(census.tree.has_value(), plain.cyclic);
  const std::optional<TreeCounts> games = enumerate({.wanted = Wanted::kGames}).tree;
  ASSERT_NE(games.has_value(), plain.cyclic);
  if (plain.cyclic) return;
  EXPECT_EQ(games->games, census.tree->games);
  ExpectTree(*census.tree, plain, graph.scored);
  std::vector<uint64_t> by_ply = plain.ByPly();
  EXPECT_EQ(census.by_ply, by_ply);
  by_ply.resize(std::min<size_t>(by_ply.size(), 4));
  EXPECT_EQ(enumerate({.depth = 3}).by_ply, by_ply);
}

void ExpectCensuses(const Shape& shape, int seeds = 80,
                    void (*change)(Graph&, int seed) = nullptr) {
  for (int seed = 0; seed < seeds && !::testing::Test::HasFailure(); ++seed) {
    Graph graph = RandomGraph(shape, seed);
    if (change != nullptr) change(graph, seed);
    ExpectCensus(graph, seed);
  }
}

TEST(Enumeration, WinLossGames) { ExpectCensuses({}); }
TEST(Enumeration, ScoredGames) { ExpectCensuses({.scored = true}); }
TEST(Enumeration, GamesThatRepeat) { ExpectCensuses({.cyclic = true}); }
TEST(Enumeration, Sums) { ExpectCensuses({.splits = true, .nodes = 5}); }

TEST(Enumeration, ScoresOnlyAtTheEnd) {
  ExpectCensuses({.scored = true}, 24, [](Graph& graph, int /*seed*/) {
    for (GraphNode& node : graph.nodes) {
      for (GraphMove& move : node.moves) move.points = 0;
    }
  });
}

TEST(Enumeration, SmallScores) {
  ExpectCensuses({.scored = true}, 80, [](Graph& graph, int seed) {
    for (GraphNode& node : graph.nodes) {
      for (GraphMove& move : node.moves) {
        move.points = move.points.is_small() ? move.points.small() * (seed % 3 == 0 ? 5000 : 1) : 1;
      }
    }
  });
}

// Three nodes to a ply. In some games one move, late on, stays in its ply or goes back.
TEST(Enumeration, GamesInLayers) {
  ExpectCensuses({.nodes = 22}, 48, [](Graph& graph, int seed) {
    graph.turn_matters = false;
    for (int id = 0; id < 19; ++id) {
      for (GraphMove& move : graph.nodes[id].moves) {
        move.targets[0] = (id + 2) / 3 * 3 + 1 + move.targets[0] % 3;
      }
    }
    for (int id = 19; id < 22; ++id) graph.nodes[id].moves.clear();
    if (seed % 3 == 0) graph.nodes[13].moves.push_back({{seed % 16}});
  });
}

Integer LeadAt(const Position& position, const Integer& points) {
  return TurnOf(position) == 0 ? points : -points;
}

// Games too large to play out are counted ply by ply, with every margin apart.
Census CountByPly(const Game& game, const Position& root) {
  const Minimax minimax(game, root);
  Census census = {.tree = TreeCounts{}};
  TreeCounts& tree = *census.tree;
  std::map<Position, std::map<Integer, Integer>> now = {{root, {{0, 1}}}};
  while (!now.empty()) {
    census.by_ply.push_back(now.size());
    for (const auto& [position, ways_by_margin] : std::exchange(now, {})) {
      const Minimax::Node& node = minimax.nodes().at(position);
      for (const auto& [margin, ways] : ways_by_margin) {
        tree.nodes += ways;
        for (const Minimax::Edge& edge : node.edges)
          now[edge.target][margin + LeadAt(position, edge.points)] += ways;
        if (!node.outcome) continue;
        const std::array counts = {&tree.second_wins, &tree.draws, &tree.first_wins};
        *counts.at((margin + LeadAt(position, *node.outcome)).sign() + 1) += ways;
      }
    }
  }
  return census;
}

void ExpectLongGame(const Graph& graph) {
  Budget budget({.threads = 2});
  GameInstance instance(DefineGraphGame(graph), {}, budget);
  const Position root = instance.game().Start({}, 0, budget);
  const Census plain = CountByPly(instance.game(), root);
  for (const CensusTuning& tuning : {kTunings[0], kTunings[3]}) {
    const Census census = Enumerate(instance.game(), root, 0, {}, budget, tuning);
    EXPECT_EQ(census.by_ply, plain.by_ply);
    EXPECT_EQ(census.tree->nodes, plain.tree->nodes);
    EXPECT_EQ(census.tree->first_wins, plain.tree->first_wins);
    EXPECT_EQ(census.tree->second_wins, plain.tree->second_wins);
    EXPECT_EQ(census.tree->draws, plain.tree->draws);
  }
}

// Each move goes on by one of `steps`, and in a scored game the last of them wins a point.
Graph Track(int length, const std::vector<int>& steps, bool scored) {
  Graph graph = {.nodes = std::vector<GraphNode>(length + 1), .scored = scored};
  for (int id = 0; id < length; ++id) {
    for (const int step : steps) graph.nodes[id].moves.push_back({{std::min(id + step, length)}});
    if (scored) graph.nodes[id].moves.back().points = 1;
  }
  return graph;
}

TEST(Enumeration, PositionsOfManyPlies) {
  ExpectLongGame(Track(200, {1, 2, 3}, /*scored=*/false));
  ExpectLongGame(Track(260, {1, 70}, /*scored=*/false));
  ExpectLongGame(Track(300, {2, 7}, /*scored=*/false));
}

TEST(Enumeration, CountsBeyondAWord) {
  for (const int length : {12, 30, 50, 90}) {
    ExpectLongGame(Track(length, {1, 1, 1}, /*scored=*/true));
    ExpectLongGame(Track(length, {1, 1, 1}, /*scored=*/false));
  }
  ExpectLongGame(Track(24, {1, 2, 3}, /*scored=*/true));
}

TEST(Enumeration, WideLevelsThatAreNotLayers) {
  constexpr int kWidth = 1100;
  Graph graph = {.nodes = std::vector<GraphNode>(2 + 2 * kWidth), .scored = true};
  for (int i = 1; i <= kWidth; ++i) {
    graph.nodes[0].moves.push_back({{i}, i % 5});
    graph.nodes[i].moves = {{{kWidth + 1 + i * 7 % kWidth}, 1}, {{kWidth + i}, 3}};
    graph.nodes[kWidth + i].moves = {{{2 * kWidth + 1}}};
  }
  graph.nodes[0].moves.push_back({{2 * kWidth + 1}});
  ExpectLongGame(graph);
}

// Marks are placed in any order, so the game is in layers.
std::string Placing(const std::string& more_fields, const std::string& more_lines = "") {
  return R"(
class State:
    marks: range(2**40) = 0
    ply: range(6) = 0
)" + more_fields +
         R"(
def moves(s):
    for cell in range([2, 9, 9, 9, 3, 0][s.ply] if s.marks != 1 else 40):
        if not s.marks >> cell & 1:
            yield move(cell, marks=s.marks | 1 << cell, ply=s.ply + 1)
)" + more_lines +
         R"(
def stuck(s):
    return (WIN, LOSS, DRAW)[s.marks % 7 % 3]
)";
}

struct RulesCensus {
  RulesCensus(const std::string& rules, const Allowance& allowance)
      : budget(allowance), instance(LoadDefinition({"a.game", rules}, budget), {}, budget) {}

  Census Take(const CensusTuning& tuning) {
    const Game& game = instance.game();
    return Enumerate(game, game.Start({}, 0, budget), 0, {.values = true}, budget, tuning);
  }

  Budget budget;
  GameInstance instance;
};

TEST(Enumeration, LayersAgreeWithTheGraph) {
  for (const std::string fields : {"", "    wide: range(2**60) = 5", "    any: int = 0"}) {
    RulesCensus rules(Placing(fields), {.threads = 3});
    const Census expected = rules.Take({.wide_layer = kNever});
    EXPECT_EQ(rules.Take(fields.empty() ? kTunings[3] : kTunings[1]), expected);
    EXPECT_STREQ(rules.budget.progress().engine(), "census in layers");
  }
}

// Sums of Fibonacci numbers have nearly the same hash.
TEST(Enumeration, LayersGiveUpOnKeysThatClump) {
  RulesCensus rules(R"(
F = [1, 1]
while len(F) < 60: F.append(F[-1] + F[-2])
class State:
    i: range(16) = 0
    total: range(2**42) = 0
def moves(s):
    if s.i < 15:
        yield move(0, i=s.i + 1)
        yield move(1, i=s.i + 1, total=s.total + F[28 + 2 * s.i]))",
                    {});
  EXPECT_EQ(rules.Take({}).positions, 65'535);
  EXPECT_STRNE(rules.budget.progress().engine(), "census in layers");
}

TEST(Enumeration, LayersMeetTheSameFailure) {
  RulesCensus rules(Placing("", "    assert s.ply < 3 or s.marks % 11"), {.threads = 3});
  const auto path = [&](const CensusTuning& tuning) {
    try {
      rules.Take(tuning);
    } catch (const Fault& fault) {
      return fault.path;
    }
    return std::vector<Position>();
  };
  EXPECT_EQ(path({}).size(), 4);
  for (const CensusTuning& tuning : kTunings) EXPECT_EQ(path(tuning), path({}));
}

// One position has far more moves than its neighbours, and than a table or a batch expects.
TEST(Enumeration, SuddenlyManyMoves) {
  constexpr int kFan = 70'000;
  Graph graph = {.nodes = std::vector<GraphNode>(6 + kFan)};
  graph.nodes[0].moves = {{{1}}, {{2}}, {{3}}, {{4}}};
  for (int id = 1; id < 5; ++id) graph.nodes[id].moves = {{{5}}};
  for (int id = 6; id < 6 + kFan; ++id) graph.nodes[3].moves.push_back({{id}});
  Budget budget({.threads = 2});
  GameInstance instance(DefineGraphGame(std::move(graph)), {}, budget);
  for (const CensusTuning& tuning : {kTunings[2], kTunings[3]}) {
    const Census census = Enumerate(instance.game(), instance.game().Start({}, 0, budget), 0,
                                    {.values = true}, budget, tuning);
    EXPECT_EQ(census.by_ply, (std::vector<uint64_t>{1, 4, kFan + 1}));
    EXPECT_EQ(census.tree->second_wins, kFan + 4);
    EXPECT_EQ(census.values, (ValueCounts{.won = 4, .lost = kFan + 2}));
  }
}

// Its moves would take over 600 KB.
TEST(Enumeration, MakesMovesAgainWhenTheyDoNotFit) {
  Graph graph = {.nodes = std::vector<GraphNode>(400)};
  for (int id = 0; id < 400; ++id) {
    for (int next = 0; next < id; ++next) graph.nodes[next].moves.push_back({{id}});
  }
  const auto census = [&](size_t memory_bytes) {
    Budget budget({.memory_bytes = memory_bytes});
    GameInstance instance(DefineGraphGame(graph), {}, budget);
    const Census found = Enumerate(instance.game(), instance.game().Start({}, 0, budget), 0,
                                   {.values = true}, budget);
    return std::pair(found, budget.progress().positions());
  };
  const auto [roomy, once] = census(size_t{1} << 30);
  const auto [tight, again] = census(size_t{500} << 10);
  EXPECT_EQ(once, roomy.positions);
  EXPECT_GT(again, 2 * once);
  EXPECT_EQ(tight, roomy);
}

}  // namespace
}  // namespace zermelo::testing
