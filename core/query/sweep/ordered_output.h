#pragma once

#include <chrono>
#include <cstddef>
#include <exception>
#include <utility>
#include <vector>

#include "core/query/sweep.h"
#include "core/query/sweep/period.h"

namespace zermelo {

// Takes a sweep's cells in order, adds them up, and gives them to its sink.
//
// A row that has been given cannot be taken back, and the check of `canonical` is most likely to
// fail early. So rows that may rest on it are held back for the first few seconds.
class OrderedOutput {
 public:
  // Add and Flush throw it once they have given as many rows as SweepOptions::limit allows.
  struct LimitReached : std::exception {
    explicit LimitReached(std::vector<Integer> last) : at(std::move(last)) {}

    std::vector<Integer> at;
  };

  // Goes on from `options.done`. The sink and the budget must outlive it.
  OrderedOutput(const SweepOptions& options, bool seeks_period, bool holds_back, SweepSink& sink,
                Budget& budget);

  // Throws Asymmetry, and drops what it holds, if the cells found `canonical` to be no symmetry.
  void Add(std::vector<SweepCell> rows, const SweepTally& cells, double fraction);
  // Gives the sink whatever is held back.
  void Flush();
  // Replaces the tally with another of the same cells.
  void Amend(const SweepTally& tally);

  // These are of what the sink has been given.
  const SweepTally& tally() const { return tally_; }
  PeriodFinder& periods() { return periods_; }

  static void AddToDigest(const SweepCell& row, RowDigest& digest);

 private:
  uint64_t rows_given() const { return tally_.count + tally_.unknown; }

  bool seeks_period_;
  uint64_t limit_;
  SweepSink& sink_;
  Budget& budget_;
  SweepTally tally_;
  PeriodFinder periods_;

  std::chrono::steady_clock::time_point hold_until_;
  std::vector<SweepCell> held_rows_;
  SweepTally held_;
  size_t held_bytes_ = 0;
};

}  // namespace zermelo
