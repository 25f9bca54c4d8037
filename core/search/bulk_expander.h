#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "absl/functional/function_ref.h"
#include "core/search/expander.h"

namespace zermelo {

// Some neighbouring positions of a list, expanded. Its memory is one thread's at a time.
struct alignas(64) Expansions {
  struct Item {
    std::optional<Integer> outcome;  // If the game is over.
    size_t begin;                    // Its moves.
    size_t end;
  };

  explicit Expansions(Budget& budget)
      : items(budget), moves(budget), hashes(budget), targets(budget), keys(budget) {}

  // Sets `targets` to `look_up(key, hash)` for each move, with the index's memory fetched ahead.
  template <typename LookUp>
  void Number(const WordIndex& index, LookUp look_up) {
    constexpr size_t kAhead = 12;
    const size_t count = moves.size();
    targets.Truncate(0);
    targets.MakeRoom(count);
    for (size_t i = 0; i < count + 2 * kAhead; ++i) {
      if (i < count) index.PrefetchSlot(hashes[i]);
      if (i >= kAhead && i - kAhead < count) index.PrefetchKey(hashes[i - kAhead]);
      if (i < 2 * kAhead) continue;
      targets.push_back(look_up(moves.target(i - 2 * kAhead), hashes[i - 2 * kAhead]));
    }
  }

  size_t first = 0;  // The place in the list of items[0].
  ChargedVector<Item> items;
  MoveList moves;
  Array<uint64_t> hashes;  // Of the moves' targets.
  Array<WordIndex::Id> targets;

  // For BulkExpander: the positions that are to be expanded, and how long the last ones took.
  MoveList keys;
  std::chrono::steady_clock::duration took{};
};

// Expands long lists of positions on all the threads that an Expander allows. What it passes on,
// and the failure that it meets, are the same whatever their number. Not thread-safe.
class BulkExpander {
 public:
  // Is never called while anything is being taken.
  using KeyAt = absl::FunctionRef<PositionView(size_t place)>;
  using Take = absl::FunctionRef<void(Expansions&)>;

  // `expander` must outlive this. A list that will take less than `worth_sharing` gets one thread.
  BulkExpander(Expander& expander, std::chrono::microseconds worth_sharing);

  // Calls `take` in order, one call at a time, on any thread, while others expand what is to come.
  void InOrder(size_t count, KeyAt key_at, Take take);
  // After the rules have failed in that: the place of the position.
  size_t failed_at() const { return failed_at_; }

  // Calls `take` and `key_at` from all the threads at once. The rules must not fail.
  void InAnyOrder(size_t count, KeyAt key_at, Take take);

 private:
  bool IsWorthSharing(size_t count);
  size_t BatchSize() const;
  static void Load(Expansions& batch, size_t first, size_t count, KeyAt key_at);
  static void Expand(Expansions& batch, size_t from, Expander& expander);
  static void Deliver(Expansions& batch, Expander& expander, Take take, size_t& failed_at);
  void Learn(const Expansions& batch);
  Expander& ExpanderOf(int worker) { return worker == 0 ? expander_ : *forks_[worker - 1]; }

  Expander& expander_;
  std::chrono::microseconds worth_sharing_;
  std::vector<std::unique_ptr<Expander>> forks_;
  std::deque<Expansions> batches_;
  // Of a recent position.
  double seconds_each_ = 0;
  double bytes_each_ = 4096;
  size_t failed_at_ = 0;
};

}  // namespace zermelo
