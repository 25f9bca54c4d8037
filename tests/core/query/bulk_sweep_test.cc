// Sweeps that work out whole rows at once, against those that solve each cell by itself.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <array>

#include "absl/strings/str_join.h"
#include "core/base/random.h"
#include "core/query/piece_execution.h"
#include "core/query/sweep.h"
#include "core/query/sweep/expected_starts.h"
#include "core/rules/columns/column_machine.h"

namespace zermelo::testing {
namespace {

using ::testing::HasSubstr;

constexpr std::string_view kTwoHeaps = R"(
most = param(3)
K = 7
PRIMES = [2, 3, 5, 7]
FEW = {1, 5, 100}
def bend(a):
    return a * a + 1 if a > 3 else K
class State:
    x: int = 6
    y: int = 4
def moves(s):
    for k in range(1, most + 1):
        if k <= s.x:
            yield move(k, x=s.x - k)
        if k <= s.y and k != 2:
            yield move(-k, y=s.y - k)
)";

GameSource TwoHeaps(std::string_view more = "") {
  return {"heaps.game", fmt::format("{}{}", kTwoHeaps, more)};
}

// All that a sweep gives, as text.
struct SweepText : SweepSink {
  SweepText(const Setup& setup, const SweepOptions& options, int threads = 2) {
    Budget budget({.threads = threads});
    try {
      const SweepSummary summary = Sweep(setup, options, budget, *this);
      notes = absl::StrJoin(summary.notes, " ");
    } catch (const Error& error) {
      notes = error.what();
    }
    text += fmt::format("{} {} {} {}\n{}", tally.passed, tally.count, tally.unknown,
                        tally.sum.ToString(), notes);
    engine = budget.progress().engine();
    EXPECT_EQ(budget.memory_used(), 0);
  }

  void OnHeading(const SweepHeading& /*heading*/) override {}
  void OnCell(const SweepCell& cell) override {
    for (const Integer& at : cell.at) text += at.ToString() + " ";
    text += cell.value.value_or("?") + "\n";
  }
  void OnTally(const SweepTally& latest) override { tally = latest; }

  std::string text;
  std::string notes;
  std::string engine;
  SweepTally tally;
};

void ExpectSameAsPlain(const Setup& setup, SweepOptions options, bool reads_array = false) {
  std::string command =
      fmt::format("where {} sum {} print {} over", options.where, options.sum, options.print);
  for (const Setting& setting : setup.settings) command += " " + setting.name + "=" + setting.value;
  const SweepText bulk(setup, options);
  EXPECT_TRUE(!reads_array || bulk.engine.starts_with("array")) << command << "\n" << bulk.engine;
  options.is_plain = true;
  EXPECT_TRUE(bulk.text == SweepText(setup, options).text) << command << "\n" << bulk.notes;
}

class RandomFormulas {
 public:
  // The leaves are ints and tests, beside the constants.
  RandomFormulas(uint64_t seed, std::vector<std::string> ints, std::vector<std::string> tests)
      : random_(seed), ints_(std::move(ints)), tests_(std::move(tests)) {}

  std::string Int(int depth) {
    if (depth == 0) {
      return random_.Below(4) > 0 ? Pick(ints_) : Pick({"0", "1", "2", "3", "7", "(-5)", "64"});
    }
    return Fill(Pick({"(I + I)",
                      "(I - I)",
                      "(I * I)",
                      "(I // 3)",
                      "(I % 7)",
                      "(I // (I | 1))",
                      "(I % (I or -4))",
                      "(I % I)",
                      "(I & I)",
                      "(I | I)",
                      "(I ^ I)",
                      "(-I)",
                      "(~I)",
                      "(I >> 2)",
                      "(I << 3)",
                      "(I >> I % 70)",
                      "(I << I % 70)",
                      "(I ** 2)",
                      "(I ** 3)",
                      "(I ** (I % 6))",
                      "abs(I)",
                      "min(I, I)",
                      "max(I, I, I)",
                      "max([I, I])",
                      "(I if T else I)",
                      "(I or I)",
                      "(I and I)",
                      "int(T)",
                      "(I + T)",
                      "gcd(I, I)",
                      "isqrt(abs(I))",
                      "(I).bit_count()",
                      "(I).bit_length()",
                      "sum((I, I))",
                      "(I, 4, I)[I % 6 - 3]",
                      "divmod(I, 5)[1]",
                      "(I * 2**40)"}),
                depth);
  }

  std::string Test(int depth) {
    if (depth == 0) return Fill(Pick(tests_), 1);
    return Fill(Pick({"(I < I)",
                      "(I <= I)",
                      "(I == I)",
                      "(I != I)",
                      "(I > I >= I)",
                      "(T and T)",
                      "(T or T)",
                      "(T or T or T)",
                      "(T and T or T)",
                      "(not T)",
                      "(T if T else T)",
                      "(T ^ T)",
                      "(T == T)",
                      "(I in (1, I, 4))",
                      "(I not in [2, 3])",
                      "(I in {0, 5, 70})",
                      "(I in range(I, 40, 3))",
                      "((I, I) == (I, 2))",
                      "is_prime(I % 1000)",
                      "any(I % q == 0 for q in (3, 5))",
                      "bool(I)"}),
                depth);
  }

  std::string Pick(const std::vector<std::string>& choices) {
    return choices[random_.Below(choices.size())];
  }

 private:
  // I stands for an int, and T for a test, unless it is part of a word.
  std::string Fill(const std::string& pattern, int depth) {
    std::string text;
    for (size_t i = 0; i < pattern.size(); ++i) {
      const bool is_hole =
          (pattern[i] == 'I' || pattern[i] == 'T') && (i == 0 || std::isupper(pattern[i - 1]) == 0);
      const auto below = static_cast<int>(random_.Below(depth));
      if (is_hole) {
        text += pattern[i] == 'I' ? Int(below) : Test(below);
      } else {
        text += pattern[i];
      }
    }
    return text;
  }

  Random random_;
  std::vector<std::string> ints_;
  std::vector<std::string> tests_;
};

// Returns how many lanes it did not fail in.
size_t ExpectColumnsAgree(const std::string& text, const Formula& formula, Random& random,
                          bool is_extreme) {
  constexpr size_t kLanes = 37;
  rules::ColumnProgram program;
  const std::array inputs = {program.NewInput(), program.NewInput(), program.NewInput()};
  const auto term = formula.ToColumns(
      [&](size_t i, rules::Column /*guard*/) { return rules::Term{.column = inputs.at(i)}; },
      nullptr, rules::ColumnProgram::kOne, program);
  if (!term) return 0;
  const auto draw = [&] {
    constexpr std::array<int64_t, 6> kFar = {
        0, INT32_MAX, INT32_MIN, int64_t{1} << 61, INT64_MAX - 99, INT64_MIN + 20};
    return kFar.at(is_extreme ? random.Below(kFar.size()) : 0) +
           static_cast<int64_t>(random.Below(41)) - 20;
  };
  Budget budget;
  Evaluator evaluator(formula, budget);
  const size_t used = budget.memory_used();
  rules::ColumnMachine machine(program, std::array{term->column}, budget);
  EXPECT_GT(budget.memory_used(), used);
  size_t done = 0;
  for (int block = 0; block < 3; ++block) {
    machine.Begin(kLanes);
    machine.SetValue(inputs[0], draw());
    const int64_t first = draw();
    machine.SetRising(inputs[1], {first, first + int64_t{kLanes - 1}});
    std::ranges::generate(machine.LanesToFill(inputs[2]), draw);
    machine.SetFilled(inputs[2]);
    machine.Run();
    for (size_t lane = 0; lane < kLanes; ++lane) {
      if (machine.has_failed(lane)) continue;
      ++done;
      Datum input;
      const Datum value = evaluator.Evaluate(
          [&](size_t i) -> const Datum& {
            return input = Datum::Int(machine.at(inputs.at(i), lane));
          },
          []() -> const Game& { throw std::logic_error("there is no game"); });
      EXPECT_EQ(value.number, machine.at(term->column, lane)) << text;
      EXPECT_TRUE(machine.bounds(term->column).Has(value.number.small())) << text;
      EXPECT_NE(term->type, value.kind == Datum::Kind::kBool ? rules::Term::Type::kInt
                                                             : rules::Term::Type::kBool)
          << text;
    }
  }
  return done;
}

TEST(Columns, AgreeWithTheInterpreterAndSeldomFail) {
  RandomFormulas formulas(1, {"a", "b", "c"}, {"(I < b)", "(c >= I)"});
  Random random(2);
  size_t tried = 0;
  size_t done = 0;
  for (int trial = 0; trial < 150; ++trial) {
    const std::string text = trial % 2 == 0 ? formulas.Int(3) : formulas.Test(3);
    Budget budget;
    std::optional<Formula> formula;
    try {
      formula.emplace("test", text, FormulaScope{{{"a"}, {"b"}, {"c"}}}, FormulaUse(), budget);
    } catch (const Error&) {
      continue;  // It looks like a slip.
    }
    ++tried;
    done += ExpectColumnsAgree(text, *formula, random, /*is_extreme=*/false);
    ExpectColumnsAgree(text, *formula, random, /*is_extreme=*/true);
  }
  EXPECT_GT(tried, 120);
  EXPECT_GT(done, tried * 100);
}

const std::vector<std::vector<Setting>> kGrids = {
    {{"x", "0..20"}, {"y", "0..30"}},
    {{"y", "0..30"}, {"x", "y+3..30"}},
    {{"x", "3"}, {"y", "0..1200"}},
    {{"most", "2..4"}, {"x", "0..9"}, {"y", "x..2*x+9"}, {"turn", "1"}},
    {{"turn", "0..1"}, {"k", "0..9"}, {"x", "2*k"}, {"y", "5..35"}},
    {{"k", "0..200"}, {"x", "k%9"}, {"y", "k//3"}},
    {{"k", "0..20"}, {"x", "12//(15-k)"}, {"y", "0..20"}},
    {{"x", "0..20"}, {"y", "0..20+12//(15-x)"}},
    {{"x", "0..12"}, {"y", "0..12"}, {"turn", "0..1"}},
};

TEST(BulkSweep, AgreesWithThePlainOneOnRandomExpressions) {
  RandomFormulas formulas(3,
                          {"x", "y", "x", "y", "grundy", "distance", "score", "K", "most", "turn",
                           "bend(y)", "PRIMES[x % 4]"},
                          {"(winner == SECOND)", "(winner in (FIRST, DRAW))", "(x < y)",
                           "(y in FEW)", "(y % 9 == 0 and len(wins) > 1)"});
  for (size_t trial = 0; trial < 5 * kGrids.size(); ++trial) {
    SweepOptions options = {.where = trial % 7 == 0 ? "" : formulas.Test(2)};
    if (trial % 5 < 2) options.sum = formulas.Int(2);
    if (trial % 5 == 2) options.count = true;
    if (trial % 5 == 3)
      options.print = formulas.Pick({formulas.Int(2), formulas.Test(1), "(x, y)"});
    ExpectSameAsPlain({TwoHeaps(), kGrids[trial % kGrids.size()]}, options);
  }
}

TEST(BulkSweep, AgreesOnEveryKindOfGame) {
  const GameSource scored = {"scored.game", R"(
class State:
    x: int = 1
    y: int = 1
def moves(s):
    if s.x > 0:
        yield move(1, x=s.x - 1, points=s.x % 3)
    if s.y > 1:
        yield move(2, y=s.y - 2, points=s.y % 4 - 1)
)"};
  const GameSource sum = {"sum.game", R"(
class State:
    x: int = 1
    y: int = 1
def moves(s):
    for k in range(min(s.y, 3)):
        yield parts(k, State(x=s.x, y=k), State(x=s.x // 2, y=s.y - 1 - k))
)"};
  const GameSource drawn = TwoHeaps("def result(s):\n    if s.x == 2 * s.y + 3: return DRAW\n");
  const GameSource failing = TwoHeaps("def result(s):\n    assert (s.x, s.y) != (150, 170)\n");
  const std::vector<Setting> second = {{"x", "0..199"}, {"y", "0..179"}, {"turn", "1"}};
  const std::string mixed = "(x + 3 * y) * (score + 9 * (winner == FIRST) + 20 * (winner == DRAW))";
  ExpectSameAsPlain({scored, second}, {.sum = mixed}, /*reads_array=*/true);
  ExpectSameAsPlain({drawn, second}, {.sum = mixed + " + distance * y"}, /*reads_array=*/true);
  ExpectSameAsPlain({sum, second}, {.sum = mixed + " + grundy * y"}, /*reads_array=*/true);
  ExpectSameAsPlain({failing, second}, {.where = "x < y and winner == SECOND"});
}

TEST(BulkSweep, ReadsAnArrayForTheItemsOfAList) {
  const GameSource heaps = {"heaps.game", R"(
class State:
    heaps: list[int] = [1, 1]
def moves(s):
    for i, take in ((0, 1), (0, 4), (1, 2)):
        if s.heaps[i] >= take:
            yield move((i, take), heaps=put(s.heaps, i, s.heaps[i] - take))
)"};
  const SweepOptions options = {.where = "winner == SECOND", .sum = "x + 1000 * y"};
  for (const char* items : {"[x, y]", "(y, x)"})
    ExpectSameAsPlain({heaps, {{"x", "0..199"}, {"y", "0..179"}, {"heaps", items}}}, options, true);
  ExpectSameAsPlain({heaps, {{"x", "0..9"}, {"y", "0..79"}, {"heaps", "[y, y]"}}}, options);
}

TEST(BulkSweep, ReadsNoArrayForWhatItDoesNotHold) {
  ExpectSameAsPlain({TwoHeaps("def stuck(s): return WIN"), kGrids[0]}, {.print = "grundy"});
  ExpectSameAsPlain({TwoHeaps(), {{"x", "1..20"}, {"y", "0..20"}}, {"1"}}, {.print = "score"});
}

TEST(BulkSweep, AddsUpPastAWordOnSeveralThreads) {
  const SweepText swept({TwoHeaps(), {{"x", "1..400"}, {"y", "1..1000"}}},
                        {.where = "y % 2 == 0", .sum = "y * 2**(40 if x < 399 else 55)"}, 3);
  EXPECT_EQ(swept.tally.count, 200'000);
  EXPECT_EQ(swept.tally.sum, Integer((mpz_class(398 + 65536) * 250'500) << 40));
}

TEST(BulkSweep, GoesOnFromAnyCell) {
  for (const uint64_t done : {1, 30, 31, 400, 650}) {
    ExpectSameAsPlain({TwoHeaps(), kGrids[0]},
                      {.where = "winner == SECOND", .done = {.passed = done}});
  }
}

TEST(BulkSweep, KeepsToItsPiece) {
  Budget budget({.threads = 2});
  const auto solver = NewSweepSolver({TwoHeaps(), {{"x", "0..99"}, {"y", "0..99"}}},
                                     {.where = "score != 0", .sum = "100 * x + y"}, budget);
  const std::atomic<bool> others_idle = false;
  SweepTally tally;
  solver->Solve({{3, 49, kMarkEnd}, {20, 9, kMarkEnd}}, others_idle, [&](const PieceResult& found) {
    tally.passed += found.tally.passed;
    tally.sum += found.tally.sum;
  });
  EXPECT_EQ(tally.passed, 2010 - 350);
  EXPECT_EQ(tally.sum, (350 + 2009) * (2010 - 350) / 2);
}

TEST(BulkSweep, ChecksCanonical) {
  const zermelo::Setup setup = {
      TwoHeaps("def canonical(s):\n    return s if s.x < 50 else State(x=s.x - 1, y=s.y)\n"),
      {{"x", "0..69"}, {"y", "0..69"}}};
  const SweepOptions options = {.where = "winner == SECOND", .sum = "x + y"};
  const SweepText swept(setup, options);
  EXPECT_THAT(swept.notes, HasSubstr("does not use canonical"));
  EXPECT_EQ(swept.tally.sum, SweepText({TwoHeaps(), setup.settings}, options).tally.sum);
}

// The count, and then the least and the greatest of x and y.
std::pair<double, std::array<Integer, 4>> Expected(const std::vector<Setting>& settings,
                                                   const Piece& piece = {},
                                                   const std::string& where = "") {
  Budget budget;
  const SweepPlan plan({TwoHeaps(), settings}, {.where = where}, budget);
  const GameInstance instance(plan.definition, {}, budget);
  Cursor cursor(plan.grid, budget);
  cursor.NextAfter(piece.after);
  const ExpectedStarts starts = SampleStarts(plan, cursor, piece.through, instance, budget);
  std::array<Integer, 4> ends = {INT64_MAX, INT64_MIN, INT64_MAX, INT64_MIN};
  for (const Position& start : starts.sample) {
    const std::vector<Datum> fields = instance.game().Fields(start);
    ends = {std::min(ends[0], fields[0].number), std::max(ends[1], fields[0].number),
            std::min(ends[2], fields[1].number), std::max(ends[3], fields[1].number)};
  }
  return {starts.count, ends};
}

TEST(ExpectedStarts, HaveTheExtremesAndRoughlyTheCount) {
  const auto are = [](double count, const std::array<Integer, 4>& ends) {
    return ::testing::Pair(::testing::DoubleNear(count, count / 5), ends);
  };
  EXPECT_THAT(Expected({{"x", "1..20000"}, {"y", "x+1..20000"}}), are(2e8, {1, 19999, 2, 20000}));
  EXPECT_THAT(Expected({{"k", "0..400"}, {"x", "k..400"}, {"y", "2*x..400"}}),
              are(2.73e6, {0, 200, 0, 400}));
  EXPECT_THAT(Expected({{"k", "0..999"}, {"x", "3*k"}}), are(1000, {0, 2997, 4, 4}));
  EXPECT_THAT(Expected({{"x", "0..99"}, {"y", "0..99//(99-x)*0+99"}}), are(9900, {0, 98, 0, 99}));
  EXPECT_THAT(Expected({{"x", "0..99"}, {"y", "0..99"}}, {{9, kMarkEnd}, {20, 5, kMarkEnd}}),
              are(1006, {10, 20, 0, 99}));
  EXPECT_THAT(Expected({{"x", "0..99999"}}, {}, "x < 50000 and winner == FIRST"),
              are(50000, {0, 99999, 4, 4}));
  EXPECT_EQ(Expected({{"x", "0..3"}, {"y", "0..3"}}).first, 0);
}

}  // namespace
}  // namespace zermelo::testing
