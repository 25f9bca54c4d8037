// The engines that index small, dense games directly.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <set>

#include "core/engines/search/search.h"
#include "core/engines/tabulation/tabulator.h"
#include "core/query/game_instance.h"
#include "tests/core/support/minimax.h"

namespace zermelo::testing {
namespace {

using std::chrono_literals::operator""ms;

struct DenseBench {
  explicit DenseBench(const std::string& rules, int threads = 3)
      : budget({.threads = threads}), work(LoadDefinition({"a.game", rules}, budget), {}, budget) {}

  const Game& game() const { return work.game(); }
  Position At(int n) { return game().Start({{"n", Datum::Int(n)}}, 0, budget); }

  Budget budget;
  GameInstance work;
  Position start = game().Start({}, 0, budget);
};

// Jumps down or up a range of `size` numbers, by up to an eighth of it, with draws and second
// moves.
std::string Jumps(int seed, int size) {
  return fmt::format(R"(
SEED, N, UP = {0}, {1}, {2}
class State:
    n: range(N) = 0 if UP else N - 1
def mix(a, b):
    return (a * 7919 + b * 104729 + SEED) ** 2 % 1000003
def result(s):
    if mix(s.n, {3}) % 61 == 0:
        return [WIN, LOSS, DRAW][s.n % 3]
def moves(s):
    for k in range(3):
        to = s.n + (1 + mix(s.n, k) % (N // 8)) * (1 if UP else -1)
        if 0 <= to < N:
            yield move(k, n=to, again=mix(to, k) % 7 == 0)
def stuck(s):
    return [WIN, LOSS, DRAW][s.n % 3]
)",
                     seed, size, seed % 2, seed % 4 < 2 ? "9" : "s.turn");
}

std::vector<uint8_t> Tabulate(DenseBench& instance, int from, int to,
                              std::chrono::milliseconds slice) {
  const bool has_turn = instance.game().traits().turn_matters;
  std::vector<uint8_t> codes(size_t{1}
                             << (instance.game().storage()->fixed_bits - (has_turn ? 0 : 1)));
  auto tabulator =
      Tabulator::For(instance.game(), has_turn, std::array{instance.At(from), instance.At(to)});
  while (!tabulator.value().is_over()) tabulator->Continue(codes, slice, instance.budget);
  return codes;
}

TEST(Tabulator, FindsWhatAPlainMinimaxDoes) {
  for (int seed = 0; seed < 8; ++seed) {
    DenseBench instance(Jumps(seed, 700));
    const std::vector<uint8_t> codes = Tabulate(instance, 1, seed % 2 * 2, 60'000ms);
    const Minimax minimax(instance.game(), instance.start);
    for (const auto& [position, node] : minimax.nodes()) {
      const uint8_t code = codes[position[0] >> (instance.game().traits().turn_matters ? 0 : 1)];
      const auto bounds = WinnerTable::Decode(code);
      const Value value = minimax.ValueOf(position, Goal::kFastest);
      const int64_t score =
          value.score.small() * (DistanceScale::kHorizon - value.distance.value_or(0));
      ASSERT_GE(code, WinnerTable::kDrawn) << seed;
      ASSERT_TRUE(bounds.lower <= score && score <= bounds.upper) << seed;
    }
  }
}

TEST(Tabulator, FindsTheSameWinnersWithMoreThreadsAndInSlices) {
  const auto verdicts = [](std::vector<uint8_t> codes) {
    for (uint8_t& code : codes) code = code < WinnerTable::kDecided ? code : 4 + code % 2;
    return codes;
  };
  for (int seed = 0; seed < 2; ++seed) {
    DenseBench one(Jumps(seed, 50'000), 1);
    DenseBench three(Jumps(seed, 50'000), 3);
    const std::vector<uint8_t> whole = verdicts(Tabulate(one, 1, seed * 2, 60'000ms));
    std::vector<uint8_t> codes(whole.size());
    auto tabulator =
        Tabulator::For(three.game(), false, std::array{three.At(1), three.At(seed * 2)});
    // One that gets nowhere, as on a busy machine, is followed by one that is long enough.
    for (auto slice = 3ms; !tabulator.value().is_over();) {
      const auto unknown = std::ranges::count(codes, 0);
      tabulator->Continue(codes, slice, three.budget);
      if (unknown - std::ranges::count(codes, 0) < 2000) slice = 60'000ms;
    }
    EXPECT_EQ(verdicts(codes), whole);
  }
}

// Its lines are too long for a byte's code, and a few moves go against the order or round a cycle.
TEST(Tabulator, IsRightInGamesThatDoNotSuitIt) {
  for (const char* other : {"pass", "if s.n % 97 == 50: yield move(0, n=s.n + 3)"}) {
    DenseBench instance(fmt::format(
        "class State:\n n: range(512) = 400\n"
        "def moves(s):\n for k in (1, 2):\n  if k <= s.n: yield move(k, n=s.n - k)\n {}",
        other));
    const std::vector<uint8_t> codes = Tabulate(instance, 1, 0, 60'000ms);
    const Minimax minimax(instance.game(), instance.start);
    for (const auto& [position, node] : minimax.nodes()) {
      const uint8_t code = codes[position[0] >> 1];
      if (code == 0) continue;
      const int sign = minimax.ValueOf(position, Goal::kValue).score.sign();
      EXPECT_TRUE(sign != 0 && code % 2 == (sign > 0 ? 0 : 1) && code < WinnerTable::kHashed)
          << position[0];
    }
    EXPECT_NE(codes[40], 0);
    EXPECT_EQ(codes[400], 0);
  }
}

TEST(Tabulator, LeavesUnknownWhatFailsOrNeverEnds) {
  const auto codes = [](const char* at_five, std::chrono::milliseconds slice) {
    DenseBench instance(
        fmt::format("class State:\n n: range(8) = 7\n"
                    "def moves(s):\n {}\n if s.n: yield move(1, n=s.n - 1)",
                    at_five));
    return Tabulate(instance, 1, 0, slice);
  };
  EXPECT_EQ(codes("assert s.n != 5", 60'000ms), (std::vector<uint8_t>{5, 6, 9, 10, 13, 0, 0, 0}));
  EXPECT_EQ(codes("while s.n == 5: pass", 20ms)[5], 0);
}

TEST(Tabulator, RefusesKeysThatItCannotCountThrough) {
  DenseBench numbers(Jumps(0, 700));
  EXPECT_FALSE(Tabulator::For(numbers.game(), false,
                              std::array{numbers.At(1), numbers.At(5), numbers.At(3)}));
  DenseBench list("class State:\n row: list[range(3), 2] = []\ndef moves(s):\n yield move(1)");
  EXPECT_FALSE(Tabulator::For(list.game(), false, std::array{list.start}));
}

TEST(GrundyTable, AgreesWithAnArrayWhetherOrNotItsPartsAreDense) {
  constexpr int kHeaps = 150;
  std::vector<uint32_t> kayles;
  for (int n = 0; n < kHeaps; ++n) {
    std::set<uint32_t> reached;
    for (int take = 1; take <= 2; ++take) {
      for (int left = 0; left <= n - take; ++left)
        reached.insert(kayles[left] ^ kayles[n - take - left]);
    }
    kayles.push_back(0);
    while (reached.contains(kayles.back())) ++kayles.back();
  }
  for (const auto& [type, step] :
       {std::pair{"int", 1}, {"range(999)", 1}, {"int", 101}, {"int", 9'999'991}}) {
    DenseBench instance(fmt::format(R"(
class State:
    n: {0} = 0
def moves(s):
    for take in ({1}, 2 * {1}):
        for left in range(0, (s.n - take) // 2 + 1, {1}):
            yield parts((take, left), State(n=left), State(n=s.n - take - left))
)",
                                    type, step));
    for (int n = kHeaps - 1; n > 0; --n)
      ASSERT_EQ(instance.work.grundy().Of(instance.At(n * step)), kayles[n]) << type << n;
  }
}

}  // namespace
}  // namespace zermelo::testing
