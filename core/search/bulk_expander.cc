#include "core/search/bulk_expander.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/base/parallel.h"

namespace zermelo {
namespace {

using Clock = std::chrono::steady_clock;

// A batch stays in a core's own cache, and a round of them repays starting the threads.
constexpr double kBatchBytes = 64 << 10;
constexpr double kBatchSeconds = 500e-6;
constexpr size_t kBatchesPerThread = 32;

}  // namespace

BulkExpander::BulkExpander(Expander& expander, std::chrono::microseconds worth_sharing)
    : expander_(expander), worth_sharing_(worth_sharing) {
  batches_.emplace_back(expander.budget());
}

// In each round, one thread takes the batches of the round before, and then helps with these.
void BulkExpander::InOrder(size_t count, KeyAt key_at, Take take) {
  size_t next = 0;
  while (next < count && !IsWorthSharing(count - next)) {
    Expansions& batch = batches_[0];
    Load(batch, next, std::min(BatchSize(), count - next), key_at);
    next += batch.keys.size();
    Deliver(batch, expander_, take, failed_at_);
    Learn(batch);
  }
  const size_t half = batches_.size() / 2;
  for (size_t side = 0, waiting = 0; next < count || waiting > 0; side = half - side) {
    const size_t size = std::min(BatchSize(), (count - next) / half + 1);
    size_t loaded = 0;
    for (; loaded < half && next < count; next += batches_[side + loaded++].keys.size()) {
      Load(batches_[side + loaded], next, std::min(size, count - next), key_at);
    }
    ParallelFor(expander_.threads(), 1 + loaded, [&](int worker, size_t item) {
      if (item == 0) {
        for (size_t i = 0; i < waiting; ++i) {
          Deliver(batches_[half - side + i], ExpanderOf(worker), take, failed_at_);
        }
        return;
      }
      try {
        Expand(batches_[side + item - 1], 0, ExpanderOf(worker));
      } catch (const Error& error) {
        if (error.ran_out()) throw;  // Any other is met again in its turn.
      }
    });
    if (loaded > 0) Learn(batches_[side]);
    waiting = loaded;
  }
  expander_.ReportVisits();
  for (const auto& fork : forks_) fork->ReportVisits();
}

void BulkExpander::InAnyOrder(size_t count, KeyAt key_at, Take take) {
  const int threads = IsWorthSharing(count) ? expander_.threads() : 1;
  const size_t size = std::min(BatchSize(), count / threads + 1);
  ParallelFor(threads, (count + size - 1) / size, [&](int worker, size_t item) {
    size_t failed_at = 0;
    Load(batches_[worker], item * size, std::min(size, count - item * size), key_at);
    Deliver(batches_[worker], ExpanderOf(worker), take, failed_at);
  });
  Learn(batches_[0]);
}

// If so, it makes what the threads need.
bool BulkExpander::IsWorthSharing(size_t count) {
  const std::chrono::duration<double> work(seconds_each_ * static_cast<double>(count));
  const size_t threads = expander_.threads();
  if (threads == 1 || work < worth_sharing_) return false;
  Budget& budget = expander_.budget();
  // Each round of batches gets a small part of the memory.
  const auto fit =
      static_cast<size_t>(static_cast<double>(budget.memory_left()) / kBatchBytes / 64);
  while (forks_.size() + 1 < threads) forks_.push_back(expander_.Fork(budget));
  while (batches_.size() < 2 * std::clamp(fit, threads, threads * kBatchesPerThread)) {
    batches_.emplace_back(budget);
  }
  return true;
}

size_t BulkExpander::BatchSize() const {
  return 1 + static_cast<size_t>(
                 std::min(kBatchBytes / bytes_each_, kBatchSeconds / (seconds_each_ + 1e-9)));
}

void BulkExpander::Load(Expansions& batch, size_t first, size_t count, KeyAt key_at) {
  batch.first = first;
  batch.items.clear();
  batch.keys.Truncate(0);
  for (size_t i = 0; i < count; ++i) batch.keys.Add(key_at(first + i), 0, false);
}

// Expands keys[from..], but stops early if they have far more moves than was expected. If it
// throws, the positions before the one that failed are still there.
void BulkExpander::Expand(Expansions& batch, size_t from, Expander& expander) {
  const Clock::time_point began = Clock::now();
  batch.items.clear();
  batch.moves.Truncate(0);
  batch.hashes.Truncate(0);
  for (size_t i = from;
       i < batch.keys.size() && static_cast<double>(batch.moves.bytes()) < 4 * kBatchBytes; ++i) {
    const size_t begin = batch.moves.size();
    std::optional<Integer> outcome = expander.Expand(batch.keys.target(i), batch.moves);
    for (size_t move = begin; move < batch.moves.size(); ++move) {
      batch.hashes.push_back(WordIndex::Hash(batch.moves.target(move)));
    }
    batch.items.push_back({std::move(outcome), begin, batch.moves.size()});
  }
  batch.took = Clock::now() - began;
}

// Gives `take` all of a batch, expanding whatever has not been.
void BulkExpander::Deliver(Expansions& batch, Expander& expander, Take take, size_t& failed_at) {
  for (size_t done = 0;;) {
    if (!batch.items.empty()) {
      batch.moves.Truncate(batch.items.back().end);
      take(batch);
      done += batch.items.size();
      batch.first += batch.items.size();
    }
    if (done == batch.keys.size()) return;
    try {
      Expand(batch, done, expander);
    } catch (const Error&) {
      failed_at = batch.first + batch.items.size();
      throw;
    }
  }
}

void BulkExpander::Learn(const Expansions& batch) {
  if (batch.items.empty()) return;
  const auto count = static_cast<double>(batch.items.size());
  seconds_each_ = std::chrono::duration<double>(batch.took).count() / count;
  bytes_each_ = sizeof(Expansions::Item) + static_cast<double>(batch.moves.bytes()) / count;
}

}  // namespace zermelo
