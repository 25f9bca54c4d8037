// The tables, the threads and the order of moves, on games large enough to use them.

#include <gtest/gtest.h>

#include <map>

#include "core/base/random.h"
#include "core/engines/census/enumeration.h"
#include "core/engines/plan/plan.h"
#include "core/engines/search/outcome_search.h"
#include "core/engines/search/score_solver.h"
#include "core/engines/search/search.h"
#include "core/game/fault.h"
#include "core/query/game_instance.h"
#include "tests/core/support/errors.h"
#include "tests/core/support/minimax.h"

namespace zermelo::testing {
namespace {

constexpr SearchTuning kEager = {{}, {}, /*positions_in_given_order=*/300};

Position RandomKey(const KeyShape& shape, Random& random) {
  Position key(shape.words != 0 ? shape.words : 1 + random.Below(3));
  for (uint64_t& word : key) word = random.Below(key.size() == 1 ? 9000 : 95) * 0x101;
  return key;
}

// Whatever it grows to or forgets, an entry is found with its own note or not at all.
TEST(PositionTable, AgreesWithAMap) {
  for (const KeyShape& shape : {KeyShape{0}, {1}, {1, 24}, {2, 16}, {3}}) {
    for (const size_t memory : {size_t{1} << 30, size_t{64} << 10}) {
      Budget budget({.memory_bytes = memory});
      PositionTable table(shape, 1, budget);
      std::map<Position, uint32_t> model;
      Random random(shape.words);
      for (uint32_t step = 1; step <= 8000; ++step) {
        const Position key = RandomKey(shape, random);
        size_t made = 0;
        PositionTable::Entry entry;
        while (!(entry = table.FindOrAdd(key, PositionTable::Hash(key), made)).exists())
          table.MakeRoom(key);
        table.Count(made);
        ASSERT_EQ(entry.note(), made == 1 ? 0 : model.at(key));
        ASSERT_EQ(entry.extra(0).exchange(step), entry.note());
        entry.Update(step % 100 == 0 ? 20 : 1, [&](uint32_t) { return model[key] = step; });
      }
      size_t found = 0;
      for (const auto& [key, step] : model) {
        const PositionTable::Entry entry = table.Find(key, PositionTable::Hash(key));
        ASSERT_TRUE(entry.exists() ? entry.note() == step : step % 100 != 0) << "dear ones stay";
        found += entry.exists() ? 1 : 0;
      }
      EXPECT_EQ(found, table.size());
      EXPECT_EQ(found == model.size(), memory > 1 << 20);
    }
  }
}

TEST(WordIndex, AgreesWithAMap) {
  for (const KeyShape& shape : {KeyShape{0}, {1}, {2}}) {
    Budget budget;
    WordIndex index(shape.words, budget);
    std::map<Position, size_t> model;
    Random random(shape.words);
    for (int step = 0; step < 8000; ++step) {
      const Position key = RandomKey(shape, random);
      ASSERT_EQ(index.Find(key).has_value(), model.contains(key));
      ASSERT_EQ(index.Add(key).id, model.try_emplace(key, model.size()).first->second);
    }
  }
}

TEST(WordIndex, GrowsOnSeveralThreads) {
  constexpr uint64_t kKeys = 350'000;
  Budget budget({.threads = 3});
  WordIndex index(1, budget);
  for (uint64_t key = 0; key < kKeys; ++key) index.Add({&key, 1});
  for (uint64_t key = 0; key < kKeys; ++key) ASSERT_EQ(index.Find({&key, 1}), key);
}

// A game of pseudo-random jumps. `fields` decides the shape of its keys.
std::string Maze(const std::string& fields, bool scored, bool cyclic = false) {
  return "seed = param(0)\nclass State:\n" + fields + R"(
def mix(a, b):
    return (a * 7919 + b * 104729 + seed) ** 3 % 1000003
def moves(s):
    for k in range(0 if s.n >= 1200 else 1 + mix(s.n, 9) % 4):
        to = s.n + 1 + mix(s.n, k) % 40
)" + (cyclic ? "        if mix(to, 3) % 9 == 0: to = max(0, to - 50)\n" : "") +
         "        yield move(k, n=to, again=mix(to, k) % 7 == 0" +
         (scored ? ", points=(mix(to, 5) % 9) << (70 if to % 99 == 0 else 0))\n" : R"()
def stuck(s):
    return [WIN, LOSS, DRAW, LOSS][mix(s.n, 4) % 4]
)");
}

const std::vector<std::string> kFields = {"    n: range(1250) = 0", "    n: int = 0",
                                          "    n: int = 0\n    wide: int = 3**99",
                                          "    wide: range(2**60) = 5\n    n: range(1250) = 0"};

struct Bench {
  Bench(const std::string& rules, int seed, const Allowance& allowance)
      : budget(allowance),
        work(LoadDefinition({"a.game", rules}, budget), {{"seed", Datum::Int(seed)}}, budget) {}

  const Game& game() const { return work.game(); }
  Referee& referee() const { return work.referee(); }

  Budget budget;
  GameInstance work;
  Position start = game().Start({}, 0, budget);
};

TEST(Threads, FindWhatAPlainMinimaxDoes) {
  for (int seed = 0; seed < 6; ++seed) {
    const bool scored = seed % 3 == 0;
    Bench instance(Maze(kFields[seed % 4], scored, seed % 3 == 1), seed, {.threads = 3});
    const Minimax minimax(instance.game(), instance.start);
    for (const Goal goal : {Goal::kValue, Goal::kFastest}) {
      Plan plan(instance.game(), instance.budget, {.search = kEager});
      Solver& solver = plan.solver(goal);
      EXPECT_EQ(solver.Solve(instance.start), minimax.ValueOf(instance.start, goal)) << seed;
      ExpectAgreement(minimax, solver, goal, scored, seed);
    }
  }
}

TEST(Threads, CountWhatOneDoes) {
  const auto census = [](int seed, int threads) {
    Bench instance(Maze(kFields[seed % 4], false, seed % 2 == 1), seed, {.threads = threads});
    const Census found =
        Enumerate(instance.game(), instance.start, 0, {.values = true}, instance.budget, {{}});
    return std::tuple(found.positions, found.endings, found.cyclic, found.by_ply,
                      found.tree ? found.tree->first_wins : 0, found.values->won,
                      found.values->lost);
  };
  for (int seed = 1; seed < 3; ++seed) EXPECT_EQ(census(seed, 3), census(seed, 1));
}

TEST(Threads, MeetTheSameFailureInACensus) {
  const auto path = [](int threads) {
    Bench instance(Maze("    n: range(900) = 0", false), 1, {.threads = threads});
    try {
      Enumerate(instance.game(), instance.start, 0, {}, instance.budget, {{}});
    } catch (const Fault& fault) {
      return fault.path;
    }
    return std::vector<Position>();
  };
  EXPECT_GT(path(1).size(), 20);
  EXPECT_EQ(path(3), path(1));
}

// One thread wins by the second move, and never sees the third. Two may put the second off.
TEST(Threads, AreNotLedAstrayByAMoveThatOneWouldNeverTry) {
  for (const std::string third : {"n=s.n + 1", "n=1 // (5000 - s.n) * 0 + s.n + 1"}) {
    Bench instance(R"(
seed = param(0)
class State:
    lane: range(4) = 0
    n: int = 0
def moves(s):
    if s.lane == 0:
        for lane in (1, 2, 3):
            yield move(lane, lane=lane, n=lane)
    elif s.lane == 3:
        yield move(0, )" +
                       third + R"()
    elif s.n < 3000:
        yield move(0, n=s.n + 1)
)",
                   0, {.memory_bytes = 64 << 20, .threads = 3});
    for (int run = 0; run < 4; ++run) {
      EXPECT_EQ(NewOutcomeSearch(instance.game(), Goal::kValue, instance.budget, {{}, {}})
                    ->Solve(instance.start)
                    .score,
                kWin);
    }
  }
}

// Take the numbers in 1..pool once each, until they reach the target.
constexpr const char* kRace = R"(
seed = param(0)
class State:
    left: set[range(1, 17)] = set(range(1, 17))
    WIDE
def result(s):
    if 136 - sum(s.left) >= 85 + seed:
        return LOSS
def moves(s):
    for x in s.left:
        yield move(x, left=s.left - {x})
)";

std::string Race(const std::string& field) {
  std::string rules = kRace;
  return rules.replace(rules.find("WIDE"), 4, field);
}

Value RaceByKernel(int seed) {
  Budget budget;
  GameInstance instance(LoadDefinition({"can-i-win"}, budget),
                        {{"pool", Datum::Int(16)}, {"target", Datum::Int(85 + seed)}}, budget);
  return instance.solver(Goal::kValue).Solve(instance.game().Start({}, 0, budget));
}

TEST(Search, IndexesADenseGameDirectly) {
  Bench instance(Race(""), 0, {});
  Expander expander(instance.game(), Expander::Turn::kDropIfIrrelevant, instance.budget);
  Search<WinnerTable> search(expander, {});
  EXPECT_EQ(search.Run(instance.start, 0, 1).lower > 0, RaceByKernel(0).score == kWin);
  EXPECT_TRUE(search.table().is_direct());
}

TEST(Search, GoesOnWhenItsTableMustForget) {
  for (int seed = 0; seed < 2; ++seed) {
    Bench instance(Race(seed == 0 ? "wide: range(2**50) = 0" : "wide: int = 2**50"), seed,
                   {.threads = 2});
    Budget small({.memory_bytes = 280 << 10, .threads = 2});
    const auto solver = NewOutcomeSearch(instance.game(), Goal::kValue, small, kEager);
    Value value = RaceByKernel(seed);
    for (Position at = instance.start; !instance.referee().Ending(at); value.score = -value.score) {
      ASSERT_EQ(solver->Solve(at), value);
      const size_t best = solver->BestMove(at);
      instance.referee().MovesFrom(Position(at), best, [&](const MoveView& move) {
        at = CopyOf(move.target);
        return false;
      });
    }
    EXPECT_GT(small.progress().positions() * 16, small.memory().limit()) << "more than it can hold";
  }
}

TEST(Search, GivesUpOnATableFarTooSmall) {
  PositionTable::Entry entry;
  Budget budget({.memory_bytes = 10 << 10});
  PositionTable table({1}, 0, budget);
  for (uint64_t word = 0, made = 0;
       (entry = table.FindOrAdd({&word, 1}, PositionTable::Hash({&word, 1}), made)).exists();
       ++word) {
    entry.Update(20, std::identity());
    table.Count(std::exchange(made, 0));
  }
  EXPECT_TRUE(Fails([&] { table.MakeRoom(Position{0}); }, Reason::kOutOfMemory, {"far too small"}));
}

}  // namespace
}  // namespace zermelo::testing
