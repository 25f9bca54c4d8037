#include <algorithm>
#include <chrono>
#include <iterator>
#include <utility>

#include "core/base/error.h"
#include "core/query/piece_execution.h"
#include "core/query/sweep/cursor.h"
#include "core/query/sweep/local_sweeper.h"

namespace zermelo {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds kBetweenResults{500};
constexpr size_t kMostResultBytes = size_t{1} << 20;

// Joins the batches of one piece into results, and follows them with a cursor to mark their ends.
class Collector {
 public:
  Collector(const Grid& grid, const Piece& piece, Budget& budget, PieceResultSink found)
      : grid_(grid), piece_(piece), budget_(budget), found_(found), cursor_(grid, budget) {
    result_.piece.after = piece.after;
  }

  void Add(ReorderBuffer::Batch batch) {
    for (const SweepCell& row : batch.rows) bytes_ += BytesOf(row);
    std::ranges::move(batch.rows, std::back_inserter(result_.rows));
    AddTo(result_.tally, batch.tally);
    result_.fraction = std::max(result_.fraction, batch.fraction);
    const bool is_due =
        !batch.is_last && (bytes_ >= kMostResultBytes || Clock::now() >= next_finding_);
    if ((!is_due && !batch.failure) || result_.tally.passed == 0) return;
    CatchUp();
    Give();
  }

  // Gives the last result, which reaches the end of the piece unless cells were left.
  PieceCost Finish() {
    CatchUp();
    PieceCost cost = {.seconds = std::chrono::duration<double>(Clock::now() - start_).count(),
                      .cells = cells_,
                      .families = cursor_.family(),
                      .threads = budget_.threads()};
    try {
      if (cells_ == 0 || !cursor_.Next() || cursor_.IsPast(piece_.through)) {
        result_.piece.through = piece_.through;
      } else {
        cost.divided = cursor_.family() == cost.families;
      }
    } catch (const Error& error) {
      if (error.ran_out()) throw;  // Whoever takes the rest will meet any other.
    }
    if (result_.piece.after != result_.piece.through) Give();
    return cost;
  }

 private:
  // Moves the cursor, and the end of the result, to the last cell that has been solved.
  void CatchUp() {
    uint64_t cells = result_.tally.passed;
    if (cells == 0) {
      result_.piece.through = result_.piece.after;
      return;
    }
    const bool is_first = cells_ == 0;
    cells_ += cells;
    if (is_first && cursor_.NextAfter(piece_.after)) --cells;
    cursor_.Skip(cells);
    result_.piece.through = cursor_.MarkAfter(grid_.ranges().size());
  }

  void Give() {
    result_.tally.probable_primes = result_.tally.probable_primes || budget_.probable_primes();
    PieceResult next = {.piece = {.after = result_.piece.through}, .fraction = result_.fraction};
    found_(std::exchange(result_, std::move(next)));
    bytes_ = 0;
    next_finding_ = Clock::now() + kBetweenResults;
  }

  const Grid& grid_;
  const Piece& piece_;
  Budget& budget_;
  PieceResultSink found_;
  Cursor cursor_;
  uint64_t cells_ = 0;  // That the cursor has been through.
  PieceResult result_;
  size_t bytes_ = 0;
  Clock::time_point start_ = Clock::now();
  Clock::time_point next_finding_ = start_ + kBetweenResults;
};

class SweepSolver final : public PieceSolver {
 public:
  SweepSolver(const Setup& setup, const SweepOptions& options, Budget& budget)
      : plan_(setup, options, budget),
        budget_(budget),
        sweeper_(plan_, options.cell_time, budget) {}

  PieceCost Solve(const Piece& piece, const std::atomic<bool>& others_idle,
                  PieceResultSink found) override {
    Collector collector(plan_.grid, piece, budget_, found);
    sweeper_.Gather(piece, &others_idle,
                    [&](ReorderBuffer::Batch batch) { collector.Add(std::move(batch)); });
    return collector.Finish();
  }

 private:
  const SweepPlan plan_;
  Budget& budget_;
  LocalSweeper sweeper_;
};

}  // namespace

std::unique_ptr<PieceSolver> NewSweepSolver(const Setup& setup, const SweepOptions& options,
                                            Budget& budget) {
  return std::make_unique<SweepSolver>(setup, options, budget);
}

}  // namespace zermelo
