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

// Every method that tests throws Asymmetry if a test fails, or has failed before, and Error if the
// budget's time runs out. Thread-safe.
class SymmetryCheck {
 public:
  // A small game has at most this many positions, and this many moves from them all.
  static constexpr size_t kMostPositions = 50'000;
  static constexpr size_t kMostMoves = 500'000;

  // For a sum, `rules` is the game of one part. All three must outlive this.
  SymmetryCheck(const Game& rules, std::span<const Variable> fields, Budget& budget);

  // How hard a question tries: the limits above, and the size of the first sample, are multiplied
  // by 0, 1/16, 1 or 16.
  enum class Effort { kNone, kBrief, kFull, kThorough };

  // Begins the test for a question about `root`, which is a position of the whole game, and so a
  // sum if it has parts. Until it returns, it polls `clock` in place of its own budget.
  void Begin(PositionView root, Effort effort, Budget& clock);
  // The same for a question some moves on from `start`. It is brief if an earlier one from there
  // was too large, so that the moves of one long game do not each spend as long on finding that.
  void BeginAfter(PositionView start, PositionView root);
  // Whether the present question rests on a sample.
  bool is_sampling() const { return is_sampling_.load(std::memory_order_relaxed); }

  // These add to the sample, and do nothing more if there is a proof.

  // Tests a line of play of the whole game.
  void SampleLine(size_t length, absl::FunctionRef<Position(size_t)> position_at);
  // An engine has asked for this many more representatives, the last of them that of `position`.
  void OnWork(uint64_t calls, PositionView position);
  // An engine has met an ending, just after making the moves of these positions.
  void OnEnding(std::span<const Position> before);

  // A SymmetryStatus::failure, or empty.
  std::string failure();
  // All that it has done, in the units of Comparer::work.
  uint64_t work();

 private:
  // These need the lock.
  void ThrowIfFailed() const;
  bool Prove(double scale);
  bool List(double scale);
  void SampleRoots(double scale);
  int64_t PlayOut(PositionView from, size_t most_plies, uint64_t most_work, Random& random);
  void TestStages(size_t length, Random& random, absl::FunctionRef<void(size_t)> test);
  bool Test(PositionView position);
  bool Attempt(absl::FunctionRef<void()> work);
  std::vector<Position> PartsOf(PositionView position) const;

  Traits traits_;
  Budget& budget_;
  Budget* clock_ = &budget_;
  std::mutex mutex_;
  Comparer comparer_;
  std::string failure_;
  std::optional<WordIndex> proved_;             // Every move from one of these leads to another.
  absl::flat_hash_set<uint64_t> large_starts_;  // Their hashes.
  std::vector<Position> roots_;
  std::atomic<bool> is_sampling_ = false;
  // Games from the root have their own, so that they do not depend on where the engines' threads
  // are.
  Random root_random_{0};
  Random random_{1};
  // Work that the engines have paid for, in the units of Comparer::work.
  int64_t root_credit_ = 0;
  int64_t engine_credit_ = 0;
  int endings_wanted_ = 0;
  bool has_stalled_ = false;  // The rules have taken too long somewhere, so it keeps near the root.
};

}  // namespace zermelo
