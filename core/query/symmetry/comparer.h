// The test of `canonical` at one position.
//
// A position and its representative play alike if they have the same outcome, and their moves can
// be paired off so that the two of a pair have targets with the same representative, the same
// points and the same player to move next. If that holds wherever play can go, then by induction
// merging them changes no value, distance or count of games.

#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "core/game/definition.h"

namespace zermelo {

// It goes where a search never might, so it has a budget of its own, on which each call of the
// rules has half a second. Its methods throw Error if that or the memory runs out. Not thread-safe.
class Comparer {
 public:
  // Positions with more moves are compared by their outcomes alone.
  static constexpr size_t kMostMoves = 50'000;

  // For a sum, `rules` is the game of one part. All three must outlive this.
  Comparer(const Game& rules, std::span<const Variable> fields, Budget& owner);

  // The positions, or the parts, that the first kMostMoves moves lead to. There are none where the
  // rules fail. The list is valid until the next call.
  const MoveList& Successors(PositionView position);

  // A SymmetryStatus::failure, if the position differs from its representative. Throws Error if
  // `canonical` fails.
  std::optional<std::string> Compare(PositionView position);

  // Frees the representatives that it has remembered.
  void Forget();

  uint64_t work() const { return work_; }    // Positions expanded and moves made, so far.
  uint64_t calls() const { return calls_; }  // Of `canonical`, which may cost far more.
  Budget& budget() { return budget_; }

 private:
  // What can happen at a position.
  struct Options {
    explicit Options(Budget& budget) : moves(budget) {}

    std::optional<Integer> outcome;
    bool is_unknown = false;
    bool rules_fail = false;
    MoveList moves;
  };

  Referee& TimedReferee();
  void Expand(PositionView position, Options& options);
  Position RepresentativeOf(PositionView position);
  Position MergedTarget(PositionView target);
  std::vector<Position> MoveSignatures(const MoveList& moves);
  std::optional<std::string> CompareMoves(PositionView position, PositionView representative);
  std::string DescribeMove(PositionView from, const MoveList& moves, size_t index);
  std::string DescribeState(const Options& options) const;
  std::string Describe(PositionView position) const;

  const Game& rules_;
  Traits traits_;
  std::span<const Variable> fields_;
  Budget budget_;
  std::chrono::steady_clock::time_point clock_restarted_;
  std::unique_ptr<Referee> referee_;
  Options own_;
  Options merged_;  // Of the representative.
  MoveList parts_;
  absl::flat_hash_map<Position, Position> representatives_;
  MemoryCharge charge_;
  uint64_t work_ = 0;
  uint64_t calls_ = 0;
};

}  // namespace zermelo
