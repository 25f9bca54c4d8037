#include "core/query/sweep/ordered_output.h"

#include <utility>

#include "core/query/sweep/reorder_buffer.h"

namespace zermelo {
namespace {

constexpr std::chrono::seconds kLongestHold{3};
constexpr size_t kMostHeldBytes = size_t{16} << 20;

}  // namespace

OrderedOutput::OrderedOutput(const SweepOptions& options, bool seeks_period, bool holds_back,
                             SweepSink& sink, Budget& budget)
    : seeks_period_(seeks_period),
      limit_(options.limit.value_or(UINT64_MAX)),
      sink_(sink),
      budget_(budget),
      tally_(options.done),
      periods_(budget),
      hold_until_(holds_back ? std::chrono::steady_clock::now() + kLongestHold
                             : std::chrono::steady_clock::time_point()) {
  if (!seeks_period) return;
  for (const std::string& value : options.earlier_values) periods_.Add(value);
}

void OrderedOutput::Add(std::vector<SweepCell> rows, const SweepTally& cells, double fraction) {
  if (cells.probable_primes) budget_.NoteProbablePrime();
  if (!cells.symmetry.failure.empty()) {
    held_rows_.clear();
    held_ = {};
    throw Asymmetry(cells.symmetry.failure);
  }
  if (cells.passed > 0) budget_.progress().SetFraction(fraction);
  AddTo(held_, cells);
  for (SweepCell& row : rows) {
    held_bytes_ += BytesOf(row);
    held_rows_.push_back(std::move(row));
  }
  if (held_rows_.empty() || held_bytes_ > kMostHeldBytes ||
      rows_given() + held_rows_.size() >= limit_ ||
      std::chrono::steady_clock::now() > hold_until_) {
    Flush();
  }
}

void OrderedOutput::Flush() {
  const SweepTally cells = std::exchange(held_, {});
  if (cells.passed == 0) return;
  SweepTally given = {
      .passed = cells.passed, .probable_primes = cells.probable_primes, .symmetry = cells.symmetry};
  for (const SweepCell& row : std::exchange(held_rows_, {})) {
    sink_.OnCell(row);
    AddToDigest(row, tally_.rows);
    if (seeks_period_ && row.value) periods_.Add(*row.value);
    ++(row.value ? given.count : given.unknown);
    if (rows_given() + given.count + given.unknown < limit_) continue;
    AddTo(tally_, given);
    throw LimitReached(row.at);
  }
  AddTo(tally_, cells);
  sink_.OnTally(tally_);
}

void OrderedOutput::Amend(const SweepTally& tally) {
  tally_ = tally;
  sink_.OnTally(tally_);
}

void OrderedOutput::AddToDigest(const SweepCell& row, RowDigest& digest) {
  for (const Integer& at : row.at) digest.Add(at.is_small() ? at.small() : 0);
  row.value ? digest.Add(*row.value) : digest.Add(UINT64_MAX);
}

}  // namespace zermelo
