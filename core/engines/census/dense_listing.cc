#include "core/engines/census/dense_listing.h"

#include <algorithm>
#include <atomic>
#include <vector>

#include "core/base/parallel.h"
#include "core/runs/records.h"

namespace zermelo {

bool DenseListing::Suits(const Game& game, const Budget& budget) {
  const std::optional<Storage> storage = game.storage();
  return !game.traits().scored && game.traits().position_words == 1 && storage &&
         storage->fixed_bits <= 32 && size_t{1} << storage->fixed_bits <= budget.memory_left();
}

DenseListing::DenseListing(const Game& game, PositionView root, Budget& budget)
    : NumberedPositions(budget),
      key_bits_(game.storage()->fixed_bits),
      keys_(budget),
      codes_(budget) {
  budget.progress().SetPhase("listing positions");
  budget.progress().NoteEngine("listing in an array");
  const auto expanders = ListExpander::ForThreads(game, budget);
  Array<uint64_t> seen(budget, (size_t{1} << key_bits_) / 64 + 1);
  keys_.push_back(static_cast<uint32_t>(expanders[0]->KeyOf(root)[0]));
  seen[keys_[0] / 64] = uint64_t{1} << keys_[0] % 64;
  for (size_t first = 0; first < keys_.size(); first = StartOf(end_depth())) {
    EndDepth(keys_.size());
    Expand(expanders, first, seen);
  }
}

// Expands the keys from `first` on, and appends the new ones. Those are sorted, as near keys lead
// to near keys.
void DenseListing::Expand(std::span<const std::unique_ptr<ListExpander>> expanders, size_t first,
                          Array<uint64_t>& seen) {
  constexpr size_t kPieceSize = 512;
  struct alignas(64) Worker {
    Array<uint64_t> sources;
    Array<uint64_t> found;
  };
  Budget& budget = keys_.budget();
  const size_t pieces = (keys_.size() - first + kPieceSize - 1) / kPieceSize;
  const int threads = pieces < 8 ? 1 : budget.threads();
  std::vector<Worker> workers;
  while (std::ssize(workers) < threads) {
    workers.push_back({Array<uint64_t>(budget), Array<uint64_t>(budget)});
  }
  ParallelFor(threads, pieces, [&](int number, size_t piece) {
    Array<uint64_t>& sources = workers[number].sources;
    Array<uint64_t>& found = workers[number].found;
    const size_t start = first + piece * kPieceSize;
    sources.Resize(std::min(kPieceSize, keys_.size() - start));
    std::copy_n(&keys_[start], sources.size(), sources.begin());
    expanders[number]->Expand(
        {sources.begin(), nullptr, 1, sources.size()},
        [&](const PackedList& /*keys*/, const Expansions& expansions) {
          for (const uint64_t key : Words(expansions.targets().words, expansions.targets().count)) {
            const std::atomic_ref word(seen[key / 64]);
            const uint64_t bit = uint64_t{1} << key % 64;
            if ((word.load(std::memory_order_relaxed) & bit) != 0) continue;
            if ((word.fetch_or(bit, std::memory_order_relaxed) & bit) == 0) found.push_back(key);
          }
        });
  });
  ParallelFor(threads, threads, [&](int /*worker*/, size_t i) {
    SortRecords({}, workers[i].found, workers[i].sources);
  });
  for (const Worker& worker : workers) {
    for (const uint64_t key : worker.found) keys_.push_back(static_cast<uint32_t>(key));
  }
}

bool DenseListing::is_dense() const { return 32 * keys_.size() >= size_t{1} << key_bits_; }

void DenseListing::Solve(Solver& solver) {
  Budget& budget = keys_.budget();
  budget.progress().SetPhase("solving every position");
  codes_.Resize(keys_.size());
  for (size_t i = 0; i < keys_.size(); ++i) {
    budget.Poll();
    const uint64_t key = keys_[i];
    const Value value = solver.Solve({&key, 1});
    codes_[i] = static_cast<int32_t>(value.score.small() * (value.distance.value_or(0) + 1));
  }
}

void DenseListing::Read(uint32_t depth, uint64_t first, uint64_t end, PositionBatch& batch) const {
  for (size_t i = first; i < end; ++i) {
    const uint64_t key = keys_[i];
    batch.Add({&key, 1}, codes_.empty() ? 0 : codes_[i], depth);
  }
}

}  // namespace zermelo
