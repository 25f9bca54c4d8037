#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <optional>

#include "core/base/progress.h"
#include "core/query/sweep/cursor.h"

namespace zermelo {

// Says when a thread should leave the rest of its piece to machines that are idle: between
// families, and within one only if its cells use no table, or are dear in spite of it. Each of the
// piece's threads has its own copy, and begins at least one family if there are enough.
class SplitPolicy {
 public:
  // With a null `others_idle` it never stops. One of several threads stops only between runs, since
  // stopping throws away whatever the others have done of later runs.
  SplitPolicy(const std::atomic<bool>* others_idle, const Progress& progress, int threads,
              bool limits_cells)
      : others_idle_(others_idle),
        progress_(&progress),
        threads_(threads),
        limits_cells_(limits_cells) {}

  // Is asked before each cell that the thread comes to.
  bool ShouldContinue(const Cursor& cursor) {
    return others_idle_ == nullptr || ShouldKeepCells(cursor);
  }
  // That cell has turned out to be the first of this many, which were solved together.
  void NoteCells(uint64_t cells) { timed_cells_ += static_cast<int64_t>(cells) - 1; }

 private:
  using Clock = std::chrono::steady_clock;

  bool ShouldKeepCells(const Cursor& cursor);
  bool GainsLittleFromTheTable();

  const std::atomic<bool>* others_idle_;
  const Progress* progress_;
  uint64_t threads_;
  // A cell with a time limit might not have time to build the table again.
  bool limits_cells_;
  uint64_t run_ = 0;
  uint64_t family_ = 0;
  // The cells being timed, which never include the one that started the table.
  std::optional<Clock::time_point> timed_from_;
  int64_t timed_cells_ = 0;
};

}  // namespace zermelo
