// Tables against the solvers, and what becomes of files that are not as they should be.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <fstream>
#include <sstream>

#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "core/base/random.h"
#include "core/query/analyze.h"
#include "core/query/build_table.h"
#include "core/query/census.h"
#include "core/query/positions.h"
#include "core/query/solve.h"
#include "core/query/sweep.h"
#include "core/tables/files/build_folder.h"
#include "tests/core/support/errors.h"
#include "tests/core/support/graph_game.h"
#include "tests/core/support/layered_games.h"
#include "tests/core/support/minimax.h"
#include "tests/core/support/stopping_game.h"
#include "tests/core/support/temporary_disk.h"

namespace zermelo::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

std::string ReadFile(const fs::path& path) {
  return (std::ostringstream() << std::ifstream(path).rdbuf()).str();
}

zermelo::Setup SetupOf(std::string_view rules, std::vector<Setting> settings = {}) {
  return {{"table.game", std::string(rules)}, std::move(settings), {}, true};
}

class Tables : public ::testing::Test {
 protected:
  struct Answer {
    std::vector<Verdict> verdicts;
    std::string engine;
    std::set<std::string> warnings;
  };

  Allowance WithTables(Allowance allowance = {}) {
    allowance.disk = &temporary.disk;
    allowance.tables = &store;
    return allowance;
  }

  BuiltTable Build(const zermelo::Setup& setup, const Allowance& allowance = {}) {
    Budget budget(WithTables(allowance));
    QueryContext context(setup, budget);
    return BuildTable(setup, context);
  }

  // With the cache, as a server would.
  Answer Ask(const zermelo::Setup& setup) {
    Budget budget(WithTables());
    QueryContext context(setup, budget, &cache);
    const Analysis analysis = Analyze(context);
    Answer answer = {{*analysis.verdict, Solve(context).verdict},
                     budget.progress().engine(),
                     budget.progress().warnings()};
    for (const AnalyzedMove& move : analysis.moves) answer.verdicts.push_back(*move.verdict);
    return answer;
  }

  std::vector<TableInfo> List() {
    Budget budget;
    return store.List(/*verifies=*/true, budget);
  }

  // Every position has the value that minimax gives, with no engine but the table.
  void ExpectWhole(const std::shared_ptr<const Definition>& definition,
                   const NamedData& parameters = {}) {
    Budget budget(WithTables());
    GameInstance instance(definition, parameters, budget);
    const Minimax minimax(instance.game(), instance.game().Start({}, 0, budget));
    for (const Goal goal : {Goal::kValue, Goal::kFastest}) {
      ExpectAgreement(minimax, instance.solver(goal), goal, instance.traits().scored, 0);
    }
    EXPECT_STREQ(budget.progress().engine(), "table");
    EXPECT_EQ(budget.progress().positions(), 0);
    EXPECT_THAT(budget.progress().warnings(), IsEmpty());
  }

  TemporaryDisk temporary;
  TableStore store{temporary.folder / "tables"};
  MemoryPool memory{SIZE_MAX};
  SolverCache cache{memory};
  const zermelo::Setup heaps = SetupOf(kLayeredRules[1].rules);
};

TEST_F(Tables, HoldEveryValueOfRandomGraphs) {
  for (uint64_t seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    const auto game =
        DefineGraphGame(RandomGraph({.scored = seed % 3 == 0, .cyclic = seed % 3 == 1}, seed));
    Budget budget(WithTables());
    QueryContext context(game, {}, budget);
    const std::string id = BuildTable({}, context).table.id;
    ExpectWhole(game);
    store.Delete(id);
  }
}

TEST_F(Tables, HaveTheSameBytesWhateverTheMemoryAndThreads) {
  const zermelo::Setup four = {{"connect-four"}, {{"width", "4"}}};
  const TableInfo first = Build(four).table;
  const std::string bytes = ReadFile(store.FileOf(first.id));
  EXPECT_EQ(first.description->counts.total(), 161'029);
  EXPECT_TRUE(Build(four).was_there);
  store.Delete(first.id);
  EXPECT_EQ(Build(four, {.memory_bytes = 3 << 20, .threads = 3}).table.bytes, bytes.size());
  EXPECT_TRUE(ReadFile(store.FileOf(first.id)) == bytes);
  EXPECT_EQ(std::distance(fs::directory_iterator(temporary.folder / "tables"), {}), 1);
}

TEST_F(Tables, ServeTheSameRulesAndParametersOnly) {
  const std::string rules =
      "top = param(3)\nclass State:\n  n = 20\ndef moves(s):\n  for k in range(1, min(top, s.n) + "
      "1):\n    yield move(k, n=s.n - k)\n";
  const Answer searched = Ask(SetupOf(rules));
  EXPECT_FALSE(fs::exists(temporary.folder / "tables"));
  const std::string id = Build(SetupOf(rules)).table.id;
  const auto engine_after = [&](const char* from, const char* to,
                                std::vector<Setting> settings = {}) {
    return Ask(SetupOf(absl::StrReplaceAll(rules, {{from, to}}), std::move(settings))).engine;
  };
  EXPECT_EQ(Ask(SetupOf(rules)).verdicts, searched.verdicts);
  EXPECT_EQ(engine_after("", ""), "table");
  EXPECT_EQ(engine_after("\n", "  # why\r\n\n"), "table");
  EXPECT_EQ(engine_after("  ", "\t"), "table");
  EXPECT_EQ(engine_after(", ", ",\n "), "table");
  EXPECT_EQ(engine_after("", "", {{"top", "1 + 2"}, {"n", "19"}}), "table");
  EXPECT_NE(engine_after("", "", {{"top", "4"}}), "table");
  EXPECT_NE(engine_after("n - k", "n - 1"), "table");
  EXPECT_EQ(Ask(SetupOf(rules, {{"n", "41"}})).verdicts[0], Verdict(Winner::kFirst, {}, 21));
  fs::rename(store.FileOf(id), store.FileOf("a copy"));
  EXPECT_EQ(engine_after("", ""), "table");
  store.Delete("a copy");
  EXPECT_NE(engine_after("", ""), "table");
  EXPECT_TRUE(Fails([&] { store.Delete("../tables"); }, Reason::kUnknownTable));
}

struct TableRows : PositionSink, SweepSink {
  void OnHeading(const PositionsHeading& /*heading*/) override {}
  void OnHeading(const SweepHeading& /*heading*/) override {}
  void OnPosition(const PositionRow& row) override { rows.push_back(row.position + *row.value); }
  void OnCell(const SweepCell& cell) override { rows.push_back(*cell.value); }
  void OnTally(const SweepTally& /*tally*/) override {}

  std::vector<std::string> rows;
};

TEST_F(Tables, GivePositionsSweepsAndCensusesTheSameAnswers) {
  const auto ask_all = [&](bool has_table) {
    TableRows found;
    const auto with_budget = [&](auto ask) {
      Budget budget(WithTables({.threads = 2}));
      ask(budget);
      EXPECT_EQ(std::string(budget.progress().engine()).ends_with("table"), has_table);
    };
    with_budget([&](Budget& budget) {
      ListPositions(heaps, {.where = "x % 7 == 1", .print = "(winner, distance)", .limit = 900},
                    budget, found);
    });
    with_budget([&](Budget& budget) {
      const PositionsSummary summary =
          ListPositions(heaps, {.where = "x < 9", .max = "distance"}, budget, found);
      std::ranges::copy(summary.witness_line, std::back_inserter(found.rows));
    });
    with_budget([&](Budget& budget) {
      Sweep({heaps.game, {{"x", "0..15"}, {"y", "1..9"}, {"z", "0..8"}}}, {.print = "distance"},
            budget, found);
    });
    with_budget([&](Budget& budget) {
      QueryContext context(heaps, budget);
      found.rows.push_back(std::to_string(TakeCensus(context, {.values = true}).values->won));
    });
    return found.rows;
  };
  const std::vector<std::string> without = ask_all(false);
  Build(heaps);
  EXPECT_EQ(ask_all(true), without);
}

TEST_F(Tables, ThatAreDamagedGiveNoWrongAnswerAndAreLeftAlone) {
  const zermelo::Setup small = SetupOf(kLayeredRules[1].rules, {{"x", "6"}, {"y", "5"}});
  const Answer wanted = Ask(small);
  const fs::path path = store.FileOf(Build(small).table.id);
  const std::string whole = ReadFile(path);
  Random random(0);
  for (int trial = 0; trial < 200; ++trial) {
    std::string bytes = whole;
    const size_t at = random.Below(bytes.size());
    if (trial % 4 == 0) bytes.resize(at);
    if (trial % 4 == 1) bytes.insert(at, 1, 'x');
    if (trial % 4 >= 2) bytes[at] = static_cast<char>(bytes[at] ^ 1 << random.Below(8));
    std::ofstream(path) << bytes;
    fs::last_write_time(path, fs::file_time_type(std::chrono::seconds(trial)));
    const Answer answer = Ask(small);
    ASSERT_EQ(answer.verdicts, wanted.verdicts) << trial;
    ASSERT_THAT(answer.warnings, ElementsAre(HasSubstr(path.stem()))) << trial;
    ASSERT_NE(answer.engine, "table");
    ASSERT_FALSE(List().at(0).is_complete);
    ASSERT_TRUE(ReadFile(path) == bytes);
  }
  const std::string damaged = ReadFile(path);
  EXPECT_NE(store.FileOf(Build(small).table.id), path);
  EXPECT_TRUE(ReadFile(path) == damaged);
  EXPECT_EQ(Ask(small).engine, "table");
}

TEST_F(Tables, SayWhatIsWrongWithThem) {
  const fs::path path = store.FileOf(Build(heaps).table.id);
  std::string bytes = ReadFile(path);
  std::ofstream(path) << bytes.substr(0, 2000);
  EXPECT_THAT(Ask(heaps).warnings, ElementsAre(HasSubstr("is cut short")));
  bytes[8] = 2;
  std::ofstream(path) << bytes;
  EXPECT_THAT(Ask(heaps).warnings, ElementsAre(HasSubstr("format version 2, which is newer")));
}

TEST_F(Tables, ThatFailToBuildLeaveNothing) {
  const zermelo::Setup four = {{"connect-four"}, {{"width", "4"}}};
  EXPECT_TRUE(Fails([&] { Build(four, {.disk_bytes = 100'000}); }, Reason::kOutOfDisk, {"--disk"}));
  EXPECT_TRUE(
      Fails([&] { Build(SetupOf(std::string(kLayeredRules[1].rules) + "    assert s.x > 0")); },
            Reason::kBadRules, {"x=0", "by the moves"}));
  EXPECT_TRUE(fs::is_empty(temporary.folder / "tables"));
  EXPECT_EQ(temporary.disk.bytes.used(), 0);
}

TEST_F(Tables, AreBuiltByOneAtATime) {
  const std::string id = Build(heaps).table.id;
  store.Delete(id);
  Budget budget;
  std::optional<BuildFolder> other(std::in_place, store.FolderOf(id), budget);
  EXPECT_FALSE(List().at(0).is_complete);
  EXPECT_TRUE(Fails([&] { store.Delete(id); }, Reason::kBadRequest, {"being built"}));
  EXPECT_TRUE(
      Fails([&] { Build(heaps, {.time = std::chrono::milliseconds(200)}); }, Reason::kOutOfTime));
  EXPECT_EQ(List().size(), 1);
  other.reset();
  EXPECT_EQ(Build(heaps).table.id, id);
  EXPECT_TRUE(List().at(0).is_complete);
}

TEST_F(Tables, DoNotRestOnACanonicalThatIsNoSymmetry) {
  const std::string sum = R"(
class State:
    a = 22
    b = 22
def moves(s):
    if s.a: yield parts("a", State(a=s.a - 1, b=s.b))
    if s.b: yield parts("b", State(a=s.a, b=s.b - 1))
def canonical(s):
    return State(a=0, b=s.b) if s.b - s.a > 17 else s
)";
  for (const std::string& rules :
       {sum, ReadFile(ZERMELO_SOURCE_DIR "/tests/data/slips/canonical-forgets-a-field.game")}) {
    const Answer wanted = Ask(SetupOf(rules));
    EXPECT_EQ(
        Build(SetupOf(rules)).table.description->counts,
        Build(SetupOf(rules.substr(0, rules.find("def canonical")))).table.description->counts);
    cache.Clear();
    const Answer answer = Ask(SetupOf(rules));
    EXPECT_EQ(answer.verdicts, wanted.verdicts);
    EXPECT_EQ(answer.engine, "table");
    EXPECT_THAT(answer.warnings, IsEmpty());
    EXPECT_TRUE(Build(SetupOf(rules)).was_there);
  }
}

TEST_F(Tables, TellApartParametersThatTheRulesChange) {
  for (const auto& [usual, take, other] : {std::array{"{'a': [3]}", "c['a'].pop()", "{'a': [4]}"},
                                           std::array{"[[3]]", "c[0].pop()", "[[4]]"}}) {
    const std::string rules = fmt::format(
        "c = param({})\ntop = {}\nclass State:\n n = 12\ndef moves(s):\n for k in range(1, "
        "min(top, s.n) + 1):\n  yield move(k, n=s.n - k)",
        usual, take);
    Build(SetupOf(rules));
    EXPECT_EQ(Ask(SetupOf(rules, {{"c", other}})).verdicts[0].winner, Winner::kFirst);
    EXPECT_EQ(Ask(SetupOf(rules, {{"c", usual}})).engine, "table");
  }
}

TEST_F(Tables, GoOnFromTheLayersOfABuildThatWasStopped) {
  const zermelo::Setup four = {{"connect-four"}, {{"width", "4"}}};
  const auto [fresh, id] = [&] {
    const std::string built = Build(four).table.id;
    return std::pair(ReadFile(store.FileOf(built)), built);
  }();
  for (const bool is_damaged : {false, true}) {
    store.Delete(id);
    EXPECT_TRUE(Fails(
        [&] {
          Budget budget(WithTables());
          QueryContext context(StopAfter(LoadDefinition(four.game, budget), 230'000), four, budget);
          BuildTable(four, context);
        },
        Reason::kCancelled));
    EXPECT_TRUE(Fails([&] { Build(four, {.disk_bytes = 5000}); }, Reason::kOutOfDisk));
    ASSERT_FALSE(List().at(0).is_complete);
    const fs::path layers = store.FolderOf(id) / "layers";
    if (is_damaged) std::fstream(layers) << std::string(fs::file_size(layers), 'x');
    Progress progress;
    EXPECT_EQ(Build(four, {.progress = &progress}).was_resumed, !is_damaged);
    EXPECT_EQ(progress.positions() < uint64_t{2} * 161'029, !is_damaged);
    EXPECT_TRUE(ReadFile(store.FileOf(id)) == fresh);
    EXPECT_EQ(List().size(), 1);
  }
}

// Each folder has the tables that one version of the format made of the games beside them. They are
// never made again: if this fails, released tables no longer open.
TEST_F(Tables, OfEveryFormatVersionOpenWhole) {
  const fs::path stored = ZERMELO_SOURCE_DIR "/tests/data/tables";
  for (uint64_t version = 1; version <= kTableVersion; ++version) {
    fs::remove_all(temporary.folder / "tables");
    fs::copy(stored / fmt::format("version-{}", version), temporary.folder / "tables");
    ASSERT_GE(List().size(), 9);
    for (const TableInfo& table : List()) {
      SCOPED_TRACE(table.id);
      ASSERT_TRUE(table.is_complete) << table.damage;
      GameSource source = {table.description->game};
      if (source.name.ends_with(".game")) source.rules = ReadFile(stored / source.name);
      NamedData parameters;
      for (const std::string& parameter : table.description->parameters) {
        const std::pair<std::string, std::string> sides = absl::StrSplit(parameter, '=');
        parameters[sides.first] = Datum::Int(*Integer::Parse(sides.second));
      }
      Budget budget;
      ExpectWhole(LoadDefinition(source, budget), parameters);
    }
  }
}

}  // namespace
}  // namespace zermelo::testing
