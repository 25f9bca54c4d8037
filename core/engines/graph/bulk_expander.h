#pragma once

#include <chrono>
#include <cstddef>
#include <exception>
#include <memory>
#include <vector>

#include "absl/functional/function_ref.h"
#include "core/engines/graph/expander.h"
#include "core/engines/graph/expansions.h"

namespace zermelo {

// Expands long lists of an index's positions on all the threads that an Expander allows. What it
// passes on, and the failure that it meets, are the same whatever their number. Not thread-safe.
class BulkExpander {
 public:
  using Take = absl::FunctionRef<void(const Expansions&)>;

  // `expander` must outlive this. A list that will take less than `worth_sharing` gets one thread.
  BulkExpander(Expander& expander, std::chrono::microseconds worth_sharing);

  // Numbers the targets in `index`, and calls `take`: both in order, and on any thread. `take` must
  // not touch the index, to which later batches are being added meanwhile.
  void Explore(IdList ids, WordIndex& index, Take take);
  // After the rules have failed in that: the position.
  WordIndex::Id failed_at() const { return failed_at_; }

  // For these two the rules must not fail, and `index` must hold every target. The second calls
  // `take` from all the threads at once.
  void InOrder(IdList ids, const WordIndex& index, Take take);
  void InAnyOrder(IdList ids, const WordIndex& index, Take take);

  // Makes an Expander for each thread, unless it has, and gives their number.
  int Fork();
  Expander& ExpanderOf(int worker) { return worker == 0 ? expander_ : *forks_[worker - 1]; }

 private:
  class Pipeline;

  // Some positions, which are expanded in one piece unless they have far more moves than expected.
  struct Batch {
    explicit Batch(Budget& budget) : expansions(budget), words(budget), starts(budget) {}

    void Load(IdList list, const WordIndex& index, size_t width);
    void ExpandPiece(Expander& expander);
    bool has_more() const { return rest.count > 0; }

    Expansions expansions;
    std::chrono::steady_clock::duration took{};  // To make them.
    // The positions that are left.
    IdList rest;
    PackedList keys;
    Array<uint64_t> words;
    Array<size_t> starts;
  };

  // `growing` is `index`, if new targets are to be added to it.
  void Run(IdList ids, const WordIndex& index, WordIndex* growing, Take take);
  int ThreadsFor(size_t count);
  size_t BatchSize(size_t count, int threads) const;
  void Learn(const Batch& batch);
  [[noreturn]] void Fail(const Batch& batch, const std::exception_ptr& failure);

  Expander& expander_;
  std::chrono::microseconds worth_sharing_;
  std::vector<std::unique_ptr<Expander>> forks_;
  std::vector<Batch> batches_;
  // Of a recent position.
  double seconds_each_ = 0;
  double words_each_ = 512;
  WordIndex::Id failed_at_ = 0;
};

}  // namespace zermelo
