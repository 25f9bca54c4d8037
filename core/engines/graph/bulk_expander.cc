// Positions are expanded in batches, and batches go in rounds through a pipeline of three stages:
// expand, number the targets, and hand to the caller. Any thread may expand, but each later stage
// has one thread and takes batches in order, so the numbering does not depend on timing. A batch in
// which the rules fail is finished on the calling thread in its turn, which makes the first failure
// the one reported.

#include "core/engines/graph/bulk_expander.h"

#include <algorithm>
#include <utility>

#include "core/base/error.h"
#include "core/base/parallel.h"

namespace zermelo {
namespace {

using Clock = std::chrono::steady_clock;

// A batch stays in a core's own cache, and a round of them repays starting the threads.
constexpr double kBatchBytes = 64 << 10;
constexpr double kBatchSeconds = 500e-6;
constexpr size_t kBatchesPerThread = 32;

constexpr size_t kStages = 3;

bool IsWhole(const Expansions& batch) { return batch.items.size() == batch.keys.size(); }

}  // namespace

BulkExpander::BulkExpander(Expander& expander, std::chrono::microseconds worth_sharing)
    : expander_(expander), worth_sharing_(worth_sharing) {
  batches_.emplace_back(expander.budget());
}

void BulkExpander::InOrder(size_t count, KeyAt key_at, WordIndex& index, Take take) {
  const auto number_and_take = [&](Expansions& batch) {
    batch.Number(index);
    take(batch);
  };
  size_t next = 0;
  while (next < count && !IsWorthSharing(count - next)) {
    Expansions& batch = batches_[0];
    Load(batch, next, std::min(BatchSize(), count - next), key_at);
    next += batch.keys.size();
    Deliver(batch, expander_, number_and_take, failed_at_);
    Learn(batch);
  }
  const size_t per_round = batches_.size() / kStages;
  Rounds rounds;
  for (size_t round = 0; next < count || !rounds.expanded.empty() || !rounds.numbered.empty();
       ++round) {
    const size_t size = std::min(BatchSize(), (count - next) / per_round + 1);
    const std::span room = std::span(batches_).subspan(round % kStages * per_round, per_round);
    size_t loaded = 0;
    for (; loaded < per_round && next < count; next += room[loaded++].keys.size()) {
      Load(room[loaded], next, std::min(size, count - next), key_at);
    }
    rounds.loaded = room.first(loaded);
    if (!std::ranges::all_of(rounds.expanded, IsWhole)) {
      std::ranges::for_each(std::exchange(rounds.numbered, {}), take);
      for (Expansions& batch : std::exchange(rounds.expanded, {})) {
        Deliver(batch, expander_, number_and_take, failed_at_);
      }
    }
    Overlap(rounds, index, take);
    if (loaded > 0) Learn(room[0]);
    rounds = {.numbered = rounds.expanded, .expanded = rounds.loaded};
  }
  expander_.ReportVisits();
  for (const auto& fork : forks_) fork->ReportVisits();
}

// Moves each round on by a stage, all at once: one thread numbers, one takes, and the rest expand.
void BulkExpander::Overlap(const Rounds& rounds, WordIndex& index, Take take) {
  ParallelFor(expander_.threads(), 2 + rounds.loaded.size(), [&](int worker, size_t item) {
    if (item == 0) {
      for (Expansions& batch : rounds.expanded) batch.Number(index);
    } else if (item == 1) {
      std::ranges::for_each(rounds.numbered, take);
    } else {
      try {
        Expand(rounds.loaded[item - 2], 0, ExpanderOf(worker));
      } catch (const Error& error) {
        if (error.ran_out()) throw;  // Any other is met again in its turn.
      }
    }
  });
}

void BulkExpander::InAnyOrder(size_t count, KeyAt key_at, const WordIndex& index, Take take) {
  const auto look_up_and_take = [&](Expansions& batch) {
    batch.LookUp(index);
    take(batch);
  };
  const int threads = IsWorthSharing(count) ? expander_.threads() : 1;
  const size_t size = std::min(BatchSize(), count / threads + 1);
  ParallelFor(threads, (count + size - 1) / size, [&](int worker, size_t item) {
    size_t failed_at = 0;
    Load(batches_[worker], item * size, std::min(size, count - item * size), key_at);
    Deliver(batches_[worker], ExpanderOf(worker), look_up_and_take, failed_at);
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
  while (batches_.size() < kStages * std::clamp(fit, threads, threads * kBatchesPerThread)) {
    batches_.emplace_back(budget);
  }
  return true;
}

size_t BulkExpander::BatchSize() const {
  return 1 + static_cast<size_t>(
                 std::min(kBatchBytes / bytes_each_, kBatchSeconds / (seconds_each_ + 1e-9)));
}

void BulkExpander::Load(Expansions& batch, size_t first, size_t count, KeyAt key_at) {
  batch.first = batch.first_key = first;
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
    batch.items.push_back({std::move(outcome), begin, batch.moves.size()});
  }
  batch.Hash();
  batch.took = Clock::now() - began;
}

// Gives `finish` all of a batch, expanding whatever has not been.
void BulkExpander::Deliver(Expansions& batch, Expander& expander,
                           absl::FunctionRef<void(Expansions&)> finish, size_t& failed_at) {
  for (size_t done = 0;;) {
    if (!batch.items.empty()) {
      batch.moves.Truncate(batch.items.back().end);
      finish(batch);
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
