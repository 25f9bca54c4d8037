#pragma once

#include <chrono>
#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "absl/functional/function_ref.h"
#include "core/engines/graph/expander.h"
#include "core/engines/graph/expansions.h"

namespace zermelo {

// Expands long lists of positions on all the threads that an Expander allows. What it passes on,
// and the failure that it meets, are the same whatever their number. Not thread-safe.
class BulkExpander {
 public:
  // Is never called while anything is being taken.
  using KeyAt = absl::FunctionRef<PositionView(size_t place)>;
  using Take = absl::FunctionRef<void(const Expansions&)>;

  // `expander` must outlive this. A list that will take less than `worth_sharing` gets one thread.
  BulkExpander(Expander& expander, std::chrono::microseconds worth_sharing);

  // Numbers the targets in `index`, and calls `take`: both in order, and on any thread. `take` must
  // not touch the index, to which later batches are being added meanwhile.
  void InOrder(size_t count, KeyAt key_at, WordIndex& index, Take take);
  // After the rules have failed in that: the place of the position.
  size_t failed_at() const { return failed_at_; }

  // Calls `take` and `key_at` from all the threads at once. The rules must not fail, and `index`
  // must hold every target.
  void InAnyOrder(size_t count, KeyAt key_at, const WordIndex& index, Take take);

 private:
  // Three runs of batches, each a stage behind the one before.
  struct Rounds {
    std::span<Expansions> numbered;
    std::span<Expansions> expanded;
    std::span<Expansions> loaded;
  };

  void Overlap(const Rounds& rounds, WordIndex& index, Take take);
  bool IsWorthSharing(size_t count);
  size_t BatchSize() const;
  static void Load(Expansions& batch, size_t first, size_t count, KeyAt key_at);
  static void Expand(Expansions& batch, size_t from, Expander& expander);
  static void Deliver(Expansions& batch, Expander& expander,
                      absl::FunctionRef<void(Expansions&)> finish, size_t& failed_at);
  void Learn(const Expansions& batch);
  Expander& ExpanderOf(int worker) { return worker == 0 ? expander_ : *forks_[worker - 1]; }

  Expander& expander_;
  std::chrono::microseconds worth_sharing_;
  std::vector<std::unique_ptr<Expander>> forks_;
  std::vector<Expansions> batches_;
  // Of a recent position.
  double seconds_each_ = 0;
  double bytes_each_ = 4096;
  size_t failed_at_ = 0;
};

}  // namespace zermelo
