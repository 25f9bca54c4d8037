#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/base/budget.h"
#include "core/base/integer.h"
#include "core/query/histogram.h"
#include "core/query/setup.h"
#include "core/query/symmetry/row_digest.h"
#include "core/query/symmetry/status.h"

namespace zermelo {

class PieceExecutor;

// The first cell with the greatest value of --max, or of the negative of --min.
struct BestCell {
  Integer value;
  std::vector<Integer> at;
};

// The cells that a sweep has been through, added up.
struct SweepTally {
  uint64_t passed = 0;  // All of them, kept or not.
  uint64_t count = 0;   // Those known to be kept.
  uint64_t unknown = 0;
  Integer sum;
  bool probable_primes = false;
  // With a failure, `sampled` means that cells which rested on `canonical` are still counted.
  SymmetryStatus symmetry;
  RowDigest rows;  // Only in a tally from the first cell on.
  std::optional<BestCell> best;
  Histogram by;
  // Set once there are as many rows as the limit allows: whether cells follow the last. `passed`
  // may then count some of those.
  std::optional<bool> truncated;
};

// The expressions are in the rules language, and empty if not given.
struct SweepOptions {
  std::string where;
  std::string print;
  std::string sum;
  bool count = false;
  std::string max;
  std::string min;
  std::string by;
  std::optional<uint64_t> limit;  // Of the rows.
  bool period = false;            // Give no rows, and stop once their period is proved.
  std::optional<std::chrono::nanoseconds> cell_time;

  // To take an interrupted sweep up again: a tally that its sink was given, and the values of the
  // cells before that, of which only a period needs more than none.
  SweepTally done;
  std::vector<std::string> earlier_values;

  // For tests: each cell is solved by itself, and the solver is not told what to expect.
  bool is_plain = false;
};

struct SweepHeading {
  struct Range {
    std::string name;
    std::optional<Integer> first;  // As the sweep begins, unless an earlier range begins empty.
    std::optional<Integer> last;
  };

  std::vector<Range> ranges;
  std::string value;  // The expression.
  std::string type;
};

struct SweepCell {
  std::vector<Integer> at;           // One for each range.
  std::optional<std::string> value;  // Absent if the cell ran out of time or memory.
};

// Is called on the thread that called Sweep, in order. It may block, and may throw.
class SweepSink {
 public:
  virtual ~SweepSink() = default;

  // Neither is called unless there are rows.
  virtual void OnHeading(const SweepHeading& heading) = 0;
  virtual void OnCell(const SweepCell& cell) = 0;

  // Called up to 40 times a second, and after each few megabytes of cells. The tally covers exactly
  // the cells given so far.
  virtual void OnTally(const SweepTally& /*tally*/) {}
};

// What --sum, --max, --min and --by have found, as text.
struct Aggregates {
  struct Group {
    std::string value;
    uint64_t count;
    std::optional<std::string> sum;
  };

  std::optional<std::string> sum, max, min;
  std::vector<Group> by;  // In ascending order.
};

struct SweepSummary : Aggregates {
  std::string title;
  bool scored = false;
  std::vector<std::string> notes;
  SweepTally tally;
  std::vector<std::pair<std::string, Integer>> witness;  // Each range, at the extreme.

  std::optional<uint64_t> period;
  std::optional<Integer> periodic_from;
  bool period_proved = false;
};

// Works out a cell for each choice from the ranges, "a..b", in `setup.settings`. A cell that runs
// out of time or memory is unknown. Any other failure ends the sweep after the cells before it.
// With an `executor`, the cells are solved there.
SweepSummary Sweep(const Setup& setup, const SweepOptions& options, Budget& budget, SweepSink& sink,
                   PieceExecutor* executor = nullptr);

}  // namespace zermelo
