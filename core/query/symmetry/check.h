// Chooses the positions at which `canonical` is tested.
//
// A game is first listed from the root, with nothing merged. If that ends within the limits below,
// every position is tested, which is a proof. Otherwise seeded random games are played, and each is
// tested at both ends and at a position from each stage between. A few are played at once, and
// more as the engines report their work: half from the root, and half from wherever an engine is,
// which reaches the stages that random play does not.

#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/functional/function_ref.h"
#include "core/base/random.h"
#include "core/base/word_index.h"
#include "core/query/symmetry/comparer.h"
#include "core/query/symmetry/status.h"

namespace zermelo {

// Every method that tests throws Asymmetry if any test has ever failed, and Error if the budget's
// time runs out. Thread-safe.
class SymmetryCheck {
 public:
  // A small game has at most this many positions, and this many moves from them all.
  static constexpr size_t kMostPositions = 50'000;
  static constexpr size_t kMostMoves = 500'000;

  // For a sum, `rules` is the game of one part. All three must outlive this.
  SymmetryCheck(const Game& rules, std::span<const Variable> fields, Budget& budget);

  // Begins the test for a question about `root`, which is some moves on from `start`. These are
  // positions of the whole game, and so sums if it has parts.
  void Begin(PositionView start, PositionView root);
  // The same for one of very many questions. Once one is too large, it tries no more proofs.
  void BeginCell(PositionView root);
  // Whether the present question rests on a sample.
  bool is_sampling() const { return is_sampling_.load(std::memory_order_relaxed); }

  // These add to the sample, and do nothing more if there is a proof.

  // Plays games from the root, up to this many times the first sample.
  void Sample(int times);
  // Tests a line of play of the whole game.
  void SampleLine(size_t length, absl::FunctionRef<PositionView(size_t)> position_at);
  // An engine has asked for this many more representatives, the last of them that of `position`.
  void OnWork(uint64_t calls, PositionView position);
  // An engine has met an ending, just after making the moves of these positions.
  void OnEnding(std::span<const Position> before);

  void ThrowIfFailed();

 private:
  // These need the lock.
  void BeginAt(PositionView root, size_t divisor);
  bool Prove(size_t divisor);
  bool List(size_t divisor);
  void SampleRoots(int times);
  int64_t PlayOut(PositionView from, size_t most_plies);
  void TestStages(size_t length, absl::FunctionRef<void(size_t)> test);
  bool Test(PositionView position);
  bool Attempt(absl::FunctionRef<void()> work);
  std::vector<Position> PartsOf(PositionView position) const;

  Traits traits_;
  Budget& budget_;
  std::mutex mutex_;
  Comparer comparer_;
  std::string failure_;
  std::optional<WordIndex> proved_;             // Every move from one of these leads to another.
  absl::flat_hash_set<uint64_t> large_starts_;  // Their hashes.
  std::vector<Position> roots_;
  std::atomic<bool> is_sampling_ = false;
  Random random_{0};
  // Work that the engines have paid for, in the units of Comparer::work.
  int64_t root_credit_ = 0;
  int64_t engine_credit_ = 0;
  int endings_wanted_ = 0;
  bool has_stalled_ = false;  // The rules have taken too long somewhere, so it keeps near the root.
};

}  // namespace zermelo
