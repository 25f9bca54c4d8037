// Every way of listing a game against its graph in memory, which other tests check against minimax.

#include <gtest/gtest.h>

#include <map>
#include <mutex>
#include <set>

#include "core/engines/census/dense_listing.h"
#include "core/engines/census/enumeration.h"
#include "core/engines/layered/layered_census.h"
#include "core/engines/layered/layered_game.h"
#include "core/engines/plan/whole_game.h"
#include "core/game/fault.h"
#include "core/query/game_instance.h"
#include "tests/core/support/errors.h"
#include "tests/core/support/graph_game.h"
#include "tests/core/support/layered_games.h"
#include "tests/core/support/stopping_game.h"
#include "tests/core/support/temporary_disk.h"

namespace zermelo::testing {
namespace {

using Contents = std::map<Position, std::pair<Integer, uint32_t>>;

constexpr CensusTuning kAsGraph = {.wide_layer = SIZE_MAX};

Contents ContentsOf(PositionSet& set) {
  Contents contents;
  std::mutex mutex;
  set.Scan({.threads = 2}, [&](int /*worker*/, const PositionBatch& batch) {
    const std::scoped_lock lock(mutex);
    for (size_t i = 0; i < batch.size(); ++i) {
      const std::pair entry(ScoreOfCode(batch.code(i), batch.big_scores()), batch.depth(i));
      EXPECT_TRUE(contents.emplace(CopyOf(batch.position(i)), entry).second);
      EXPECT_LT(batch.depth(i), set.end_depth());
    }
  });
  return contents;
}

struct ListedGame {
  explicit ListedGame(std::shared_ptr<const Definition> definition)
      : instance(std::move(definition), {}, ample) {}
  explicit ListedGame(std::string_view rules)
      : instance(LoadDefinition({"layered.game", std::string(rules)}, ample), {}, ample) {}

  Contents Graph() { return ContentsOf(*ListInMemory(game, root, true, ample, kAsGraph)); }

  TemporaryDisk temporary;
  Budget ample{{.threads = 2, .disk = &temporary.disk}};
  GameInstance instance;
  const Game& game = instance.game();
  const Position root = game.Start({}, 0, ample);
};

void ExpectLayersAgree(ListedGame& subject, const LayerSurvey& survey, Budget& budget) {
  LayeredGame layers(subject.game, subject.root, survey, budget);
  layers.List();
  EXPECT_TRUE(ContentsOf(*layers.TakePositions(true)) == subject.Graph());
  const Integer margin = subject.game.traits().scored ? 2 : 0;
  for (const CensusOptions& options : {CensusOptions{.values = true}, CensusOptions{.depth = 7}}) {
    EXPECT_EQ(CountInSortedLayers(subject.game, subject.root, margin, options, survey, budget),
              Enumerate(subject.game, subject.root, margin, options, subject.ample, kAsGraph));
  }
}

TEST(LayeredGame, SolvesAndCountsRandomGraphs) {
  for (uint64_t seed = 0; seed < 160; ++seed) {
    SCOPED_TRACE(seed);
    Graph graph = RandomGraph({.scored = seed % 4 == 1,
                               .cyclic = seed % 2 == 0,
                               .splits = seed % 8 == 3,
                               .nodes = seed % 8 == 3 ? 8 : 20},
                              seed);
    const auto shrink = [](Integer& score) { score = score.is_small() ? score : score.sign(); };
    for (GraphNode& node : graph.nodes) {
      shrink(node.stuck);
      if (node.result) shrink(*node.result);
      for (GraphMove& move : node.moves) shrink(move.points);
    }
    ListedGame subject(DefineGraphGame(graph));
    LayerSurvey survey = {.is_nearly_by_ply = true};
    survey.layout.Admit(subject.root.size());
    ExpectLayersAgree(subject, survey, subject.ample);
  }
}

class Layered : public ::testing::TestWithParam<LayeredRules> {};

TEST_P(Layered, AgreesWithTheGraphInLittleMemory) {
  ListedGame subject(GetParam().rules);
  const LayerSurvey survey = LayerSurvey::Of(subject.game, subject.root, subject.ample, 1200);
  EXPECT_TRUE(survey.has_layers());
  EXPECT_EQ(survey.ranking.empty(), GetParam().name == "ByPly");
  if (GetParam().name.starts_with("By")) EXPECT_TRUE(survey.is_exact);
  Budget tight({.memory_bytes = 3 << 20, .threads = 2, .disk = &subject.temporary.disk});
  ExpectLayersAgree(subject, survey, tight);
}

TEST_P(Layered, GoesOnFromItsCheckpoint) {
  ListedGame subject(GetParam().rules);
  const auto definition =
      LoadDefinition({"layered.game", std::string(GetParam().rules)}, subject.ample);
  const LayerSurvey survey = LayerSurvey::Of(subject.game, subject.root, subject.ample, 1200);
  const Contents wanted = subject.Graph();
  int64_t visits = 200;
  for (;; visits *= 2) {
    Budget budget({.memory_bytes = 3 << 20, .threads = 2, .disk = &subject.temporary.disk});
    const auto stopping = StopAfter(definition, visits)->Bind({}, subject.ample);
    LayerCheckpoint checkpoint(subject.temporary.folder, "test", budget);
    EXPECT_EQ(checkpoint.has_state(), visits > 200);
    try {
      LayeredGame layers(*stopping, subject.root, survey, budget, &checkpoint);
      layers.List();
      EXPECT_TRUE(ContentsOf(*layers.TakePositions(true)) == wanted);
      break;
    } catch (const Error& error) {
      ASSERT_EQ(error.reason(), Reason::kCancelled) << error.what();
    }
  }
  EXPECT_GT(visits, 1000);
  EXPECT_TRUE(LayerCheckpoint(subject.temporary.folder, "test", subject.ample).has_state());
  EXPECT_FALSE(LayerCheckpoint(subject.temporary.folder, "another", subject.ample).has_state());
}

INSTANTIATE_TEST_SUITE_P(Kinds, Layered, ::testing::ValuesIn(kLayeredRules),
                         [](const auto& test) { return std::string(test.param.name); });

TEST(ListedPositions, InHashedLayersOrInAnArrayAreThoseOfTheGraph) {
  for (const size_t index : {0, 1}) {
    ListedGame subject(kLayeredRules.at(index).rules);
    const Contents wanted = subject.Graph();
    const auto hashed = ListInMemory(subject.game, subject.root, true, subject.ample, {{}, 1});
    EXPECT_EQ(subject.ample.progress().engine(),
              std::string(index == 0 ? "census in layers" : "census of a graph"));
    EXPECT_TRUE(ContentsOf(*hashed) == wanted);
    ASSERT_TRUE(DenseListing::Suits(subject.game, subject.ample));
    DenseListing dense(subject.game, subject.root, subject.ample);
    dense.Solve(subject.instance.solver(Goal::kFastest));
    EXPECT_TRUE(ContentsOf(dense) == wanted);
  }
}

TEST(LayeredGame, NamesAWayToWhereTheRulesFail) {
  ListedGame subject(std::string(kLayeredRules[1].rules) +
                     "    assert (s.x, s.y, s.z) != (20, 9, 3)\n");
  LayeredGame layers(subject.game, subject.root,
                     LayerSurvey::Of(subject.game, subject.root, subject.ample), subject.ample);
  try {
    layers.List();
    FAIL();
  } catch (const Fault& fault) {
    EXPECT_EQ(fault.path.front(), subject.root);
    EXPECT_EQ(subject.instance.referee().Show(fault.path.back()), "x=20 y=9 z=3");
    for (size_t i = 1; i < fault.path.size(); ++i) {
      MoveList moves(subject.ample);
      subject.instance.referee().ListMoves(fault.path[i - 1], 0, true, moves);
      std::set<Position> targets;
      for (size_t move = 0; move < moves.size(); ++move) targets.insert(CopyOf(moves.target(move)));
      EXPECT_TRUE(targets.contains(fault.path[i]));
    }
  }
}

TEST(WholeGame, GoesOnPastMemoryOnlyWithADiskAndLayers) {
  Budget ample({.threads = 2});
  GameInstance instance(LoadDefinition({"connect-four"}, ample), {{"width", Datum::Int(4)}}, ample);
  const Game& game = instance.game();
  const Position root = game.Start({}, 0, ample);
  TemporaryDisk temporary;
  const auto count = [&](const Allowance& allowance) {
    Budget budget(allowance);
    return CountWholeGame(game, root, 0, {.values = true}, budget);
  };
  EXPECT_EQ(count({.memory_bytes = 1500 << 10, .disk = &temporary.disk}), count({}));
  EXPECT_TRUE(Fails([&] { count({.memory_bytes = 1500 << 10}); }, Reason::kOutOfMemory));
  EXPECT_TRUE(Fails(
      [&] { count({.memory_bytes = 1500 << 10, .disk = &temporary.disk, .disk_bytes = 9999}); },
      Reason::kOutOfDisk));
  EXPECT_EQ(temporary.disk.bytes.used(), 0);

  GameInstance endless(
      LoadDefinition({"up.game", "class State:\n n = 0\ndef moves(s):\n yield move(1, n=s.n + 1)"},
                     ample),
      {}, ample);
  Budget tight({.memory_bytes = 1 << 20, .disk = &temporary.disk});
  EXPECT_TRUE(Fails(
      [&] { CountWholeGame(endless.game(), endless.game().Start({}, 0, ample), 0, {}, tight); },
      Reason::kOutOfMemory, {"1 MiB", "layers are too small"}));
}

}  // namespace
}  // namespace zermelo::testing
