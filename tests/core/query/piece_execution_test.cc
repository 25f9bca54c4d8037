#include "core/query/piece_execution.h"

#include <gmock/gmock.h>

#include <functional>
#include <map>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "core/base/random.h"

namespace zermelo::testing {
namespace {

const GameSource kTakeBetween = {"take.game", R"(
most = param(3)
least = param(1)
assert most != 13, "unlucky"
class State:
    n: int = 10
def moves(s):
    while s.n == 666:
        pass
    for k in range(least, min(most, s.n) + 1):
        yield move(k, n=s.n - k)
)"};

// Three solvers, which take pieces in a random order. With `meddles` it also misleads the splitter,
// and asks solvers to stop short.
class RandomExecutor : public PieceExecutor {
 public:
  using NewSolver = std::function<std::unique_ptr<PieceSolver>(Budget&)>;

  RandomExecutor(uint64_t seed, NewSolver new_solver, bool meddles = true)
      : random_(seed), new_solver_(std::move(new_solver)), meddles_(meddles) {}

  void Gather(PieceSplitter& splitter, const Mark& after, Budget& budget,
              PieceResultSink take) override {
    std::array<std::optional<Budget>, 3> budgets;
    std::array<std::unique_ptr<PieceSolver>, 3> solvers;
    for (int i = 0; i < 3; ++i) {
      solvers[i] = new_solver_(budgets[i].emplace(
          Allowance{.threads = meddles_ ? i + 1 : 1, .progress = &budget.progress()}));
    }
    for (Leave({.after = after}); !unsolved_.empty();) {
      std::swap(unsolved_[random_.Below(unsolved_.size())], unsolved_.back());
      const Piece rest = unsolved_.back();
      unsolved_.pop_back();
      const Piece piece = {rest.after, splitter.Cut(rest)};
      ASSERT_LT(piece.after, piece.through);
      ASSERT_LE(piece.through, rest.through);
      Leave({piece.through, rest.through});
      Solve(piece, *solvers[random_.Below(3)], splitter);
    }
    for (Mark next = after; next != Piece().through;) {
      if (failures_.contains(next)) std::rethrow_exception(failures_[next]);
      const PieceResult& finding = findings_.at(next);
      take(finding);
      next = finding.piece.through;
    }
  }

  std::atomic<bool> others_idle = false;
  std::vector<PieceCost> costs;

 private:
  void Leave(const Piece& piece) {
    if (piece.after != piece.through) unsolved_.push_back(piece);
  }

  void Solve(Piece piece, PieceSolver& solver, PieceSplitter& splitter) {
    if (meddles_) others_idle = random_.Below(3) == 0;
    try {
      PieceCost cost = solver.Solve(Piece(piece), others_idle, [&](const PieceResult& finding) {
        EXPECT_EQ(finding.piece.after, std::exchange(piece.after, finding.piece.through));
        findings_[finding.piece.after] = finding;
      });
      costs.push_back(cost);
      if (meddles_) {
        cost = {0.5, 1 + random_.Below(9), 1, 1 + static_cast<int>(random_.Below(4)), true};
      }
      splitter.Learn(cost);
      Leave(piece);
    } catch (const Error&) {
      failures_[piece.after] = std::current_exception();
    }
  }

  Random random_;
  NewSolver new_solver_;
  bool meddles_;
  std::vector<Piece> unsolved_;
  std::map<Mark, PieceResult> findings_;
  std::map<Mark, std::exception_ptr> failures_;
};

// Everything that a sweep says, a line at a time.
struct Transcript : SweepSink {
  Transcript(const Setup& setup, const SweepOptions& options, PieceExecutor* executor) {
    Budget budget;
    try {
      const SweepSummary summary = Sweep(setup, options, budget, *this, executor);
      lines.push_back(absl::StrCat(summary.tally.passed, " ", summary.tally.count, " ",
                                   summary.tally.unknown, " ", summary.sum.value_or("-"), " ",
                                   summary.period.value_or(0), " ", budget.probable_primes(), " ",
                                   absl::StrJoin(summary.notes, " ")));
    } catch (const Error& error) {
      lines.emplace_back(error.what());
    }
    visited = budget.progress().positions();
  }

  void OnHeading(const SweepHeading& heading) override { lines.push_back(heading.type); }
  void OnCell(const SweepCell& cell) override {
    lines.push_back(absl::StrJoin(cell.at, ":", absl::StreamFormatter()) + "=" +
                    cell.value.value_or("?"));
  }

  std::vector<std::string> lines;
  uint64_t visited = 0;
};

RandomExecutor::NewSolver Sweeping(const Setup& setup, const SweepOptions& options) {
  return [=](Budget& budget) { return NewSweepSolver(setup, options, budget); };
}

TEST(Spread, ASweepInPiecesSaysWhatAWholeOneDoes) {
  const std::vector<std::vector<Setting>> grids = {
      {},
      {{"n", "5..4"}},
      {{"n", "0..40"}},
      {{"most", "1..12"}},
      {{"most", "1..5"}, {"n", "0..9"}},
      {{"n", "0..9"}, {"most", "1..4"}},
      {{"least", "1..3"}, {"n", "3..6"}, {"most", "least..4"}},
      {{"most", "1..6"}, {"a", "0..3"}, {"n", "most..2*a"}},
      {{"most", "9..15"}, {"n", "0..3"}},
      {{"most", "1..7"}, {"n", "0..12 // (5 - most)"}},
      {{"most", "2..3"}, {"n", "0..3 + is_prime(2**89 - 1)"}}};
  const std::vector<SweepOptions> kinds = {{.print = "grundy"},
                                           {.where = "winner == SECOND", .print = "n * most"},
                                           {.sum = "distance * 10**20"},
                                           {.print = "60 // (n - 6)"},
                                           {.print = "wins", .done = {.passed = 1}}};
  uint64_t seed = 0;
  for (const std::vector<Setting>& grid : grids) {
    for (SweepOptions options : kinds) {
      const zermelo::Setup setup = {kTakeBetween, grid};
      for (int round = 0; round < 3; ++round, options.done.passed *= 4) {
        RandomExecutor executor(++seed, Sweeping(setup, options));
        EXPECT_EQ(Transcript(setup, options, &executor).lines,
                  Transcript(setup, options, nullptr).lines)
            << seed;
      }
    }
  }
}

TEST(Spread, CellsThatShareATableStayTogether) {
  const SweepOptions options = {.print = "grundy"};
  for (const zermelo::Setup& setup :
       {zermelo::Setup{kTakeBetween, {{"most", "1..3"}, {"n", "0..99"}}},
        zermelo::Setup{kTakeBetween, {{"n", "0..99"}, {"most", "1..3"}}}}) {
    RandomExecutor executor(1, Sweeping(setup, options), /*meddles=*/false);
    EXPECT_EQ(Transcript(setup, options, &executor).visited, 300);
  }
}

TEST(Spread, CheapCellsAreBatched) {
  const zermelo::Setup setup = {{"hundred"}, {{"target", "1..5000"}}};
  RandomExecutor executor(1, Sweeping(setup, {.count = true}), /*meddles=*/false);
  EXPECT_THAT(Transcript(setup, {.count = true}, &executor).lines,
              ::testing::ElementsAre(::testing::StartsWith("5000 5000 0")));
  EXPECT_LT(executor.costs.size(), 500);
}

TEST(Spread, DearCellsOfOneTableAreLeftToIdleMachines) {
  const zermelo::Setup setup = {kTakeBetween, {{"k", "1..5"}, {"n", "666 + 0 * k"}}};
  const SweepOptions options = {.cell_time = std::chrono::milliseconds(60)};
  RandomExecutor executor(1, Sweeping(setup, options), /*meddles=*/false);
  executor.others_idle = true;
  EXPECT_THAT(Transcript(setup, options, &executor).lines,
              ::testing::ElementsAre("outcome", "1=?", "2=?", "3=?", "4=?", "5=?", ::testing::_));
  EXPECT_TRUE(executor.costs.at(0).divided);
  EXPECT_LE(executor.costs.at(0).cells, 3);
}

TEST(Spread, CellsWithATimeLimitKeepTheirTable) {
  const zermelo::Setup setup = {kTakeBetween, {{"k", "0..4"}, {"n", "666 if k else 5"}}};
  const SweepOptions options = {.cell_time = std::chrono::milliseconds(60)};
  RandomExecutor executor(1, Sweeping(setup, options), /*meddles=*/false);
  executor.others_idle = true;
  const Transcript transcript(setup, options, &executor);
  const bool has_table = transcript.lines.at(1) != "0=?";  // As it may not on a busy machine.
  EXPECT_TRUE(executor.costs.at(0).cells == 5 || !has_table);
}

TEST(Spread, AnAnalysisInPiecesGivesTheSameVerdicts) {
  const std::vector<zermelo::Setup> setups = {{{"tic-tac-toe"}},
                                              {{"binary-primes"}, {{"zeros", "9"}}},
                                              {{"coins-in-a-row"}},
                                              {{"cat-and-mouse"}},
                                              {{"wythoff"}, {{"a", "3"}, {"b", "5"}}},
                                              {kTakeBetween, {{"n", "300"}, {"most", "290"}}},
                                              {kTakeBetween, {{"n", "0"}}}};
  Random random(7);
  for (zermelo::Setup setup : setups) {
    for (int round = 0; round < 6; ++round) {
      setup.fastest = round % 2 == 1;
      Budget budget;
      QueryContext context(setup, budget);
      RandomExecutor executor(round, [&](Budget& own) { return NewAnalysisSolver(setup, own); });
      const Analysis spread = Analyze(context, executor);
      const Analysis whole = Analyze(context);
      EXPECT_EQ(spread.verdict, whole.verdict) << setup.game.name << round;
      ASSERT_EQ(spread.moves.size(), whole.moves.size());
      for (size_t i = 0; i < whole.moves.size(); ++i) {
        EXPECT_EQ(spread.moves[i].move, whole.moves[i].move);
        EXPECT_EQ(spread.moves[i].verdict, whole.moves[i].verdict);
        EXPECT_EQ(spread.moves[i].reply.has_value(), whole.moves[i].reply.has_value());
        if (setup.fastest) EXPECT_EQ(spread.moves[i].reply, whole.moves[i].reply);
      }
      if (setup.fastest && !whole.moves.empty()) {
        setup.after.push_back(whole.moves[random.Below(whole.moves.size())].move);
      }
    }
  }
}

TEST(Spread, OnlyMovesThatAreSearchedApartAreIndependent) {
  const auto are_independent = [](const zermelo::Setup& setup) {
    Budget budget;
    QueryContext context(setup, budget);
    return MovesAreIndependent(context);
  };
  EXPECT_TRUE(are_independent({{"connect-four"}}));
  EXPECT_FALSE(are_independent({{"can-i-win"}}));
  EXPECT_FALSE(are_independent({{"kayles"}}));
  EXPECT_FALSE(are_independent({kTakeBetween, {{"n", "1"}}}));
}

}  // namespace
}  // namespace zermelo::testing
