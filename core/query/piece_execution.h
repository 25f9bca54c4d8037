// Sharing a sweep or an analysis among machines: a PieceSplitter cuts it into pieces, a PieceSolver
// elsewhere solves each, and a PieceExecutor, which the caller supplies, carries them there and
// back.

#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <vector>

#include "absl/functional/function_ref.h"
#include "core/query/analyze.h"
#include "core/query/piece.h"
#include "core/query/sweep.h"

namespace zermelo {

// What some of a piece's cells came to. It holds whoever found it, and however the rest is cut.
struct PieceResult {
  Piece piece;
  std::vector<SweepCell> rows;
  std::vector<AnalyzedMove> moves;
  SweepTally tally;     // Of an analysis, only `probable_primes` and `symmetry`.
  double fraction = 0;  // Of the whole, once these are done.
};

using PieceResultSink = absl::FunctionRef<void(PieceResult)>;

// What a solver got through, by which later pieces are sized.
struct PieceCost {
  double seconds = 0;
  uint64_t cells = 0;
  uint64_t families = 0;  // See Grid.
  int threads = 1;
  bool divided = false;  // It stopped among cells that gain little from their table.
};

class PieceSplitter {
 public:
  virtual ~PieceSplitter() = default;

  // Where the first piece of `rest` should end: past its start, and not past its end.
  virtual Mark Cut(const Piece& rest) = 0;
  virtual void Learn(const PieceCost& /*cost*/) {}
};

class PieceExecutor {
 public:
  virtual ~PieceExecutor() = default;

  // How many could begin a piece now, as far as it knows.
  virtual int CountIdleWorkers() { return 0; }

  // Has all that is past `after` solved, and gives `take` each result once, in order. Throws what
  // a solver threw, after the results before it.
  virtual void Gather(PieceSplitter& splitter, const Mark& after, Budget& budget,
                      PieceResultSink take) = 0;
};

// Solves pieces of one question, in any order, and keeps the tables that later ones may need. Not
// thread-safe.
class PieceSolver {
 public:
  virtual ~PieceSolver() = default;

  // Gives `found` results that follow on from the piece's start, at least one unless it throws.
  // While `others_idle` is set it may stop short, so that the rest can be cut again.
  virtual PieceCost Solve(const Piece& piece, const std::atomic<bool>& others_idle,
                          PieceResultSink found) = 0;
};

// These throw Error for a bad question. `budget` must outlive the solver.
std::unique_ptr<PieceSolver> NewSweepSolver(const Setup& setup, const SweepOptions& options,
                                            Budget& budget);
std::unique_ptr<PieceSolver> NewAnalysisSolver(const Setup& setup, Budget& budget);

}  // namespace zermelo
