// The kinds of value that alpha-beta works with. Each says how a value passes up through a
// move, how a window passes down, and how a bound is kept in a table.

#pragma once

#include <algorithm>
#include <compare>
#include <cstdint>
#include <exception>
#include <mutex>
#include <optional>
#include <utility>

#include "core/base/error.h"
#include "core/base/integer.h"
#include "core/base/word_index.h"
#include "core/game/position.h"

namespace zermelo {

// What has been proved of a position: lower <= value <= upper.
template <typename Score>
struct Bounds {
  // Whether they are all that a search with this window asks for.
  bool Settle(const Score& alpha, const Score& beta) const {
    return lower == upper || lower >= beta || upper <= alpha;
  }
  Bounds Within(const Bounds& other) const {
    return {std::max(lower, other.lower), std::min(upper, other.upper)};
  }

  Score lower;
  Score upper;
};

// Win/loss games. A win in n plies is kHorizon - n, a loss its negative and a draw 0. So a search
// that only asks who wins also learns a bound on the distance, and a winner who follows those
// bounds cannot go round in circles.
class DistanceScale {
 public:
  using Score = int64_t;
  using Stored = int64_t;
  static constexpr bool kScored = false;
  static constexpr Score kHorizon = Score{1} << 30;

  explicit DistanceScale(Budget& /*budget*/) {}

  static Score Lowest() { return -kHorizon; }
  static Score Highest() { return kHorizon; }
  static Score OfOutcome(const Integer& outcome) { return outcome.sign() * kHorizon; }

  static Score Up(Score child, const Integer& /*points*/, bool again) {
    return (again ? 1 : -1) * (child - Sign(child));
  }
  // The inverse of Up.
  static Score Down(Score bound, const Integer& /*points*/, bool again) {
    return (again ? 1 : -1) * (bound + Sign(bound));
  }

  static Stored Pack(Score score) {
    if (score != 0 && score * Sign(score) < kHorizon / 2) [[unlikely]] {
      throw Error(Reason::kLimitPassed, "a game may last at most 500 million plies");
    }
    return score;
  }
  static Score Unpack(Stored stored) { return stored; }

  static int Sign(Score score) { return static_cast<int>(score > 0) - static_cast<int>(score < 0); }
};

// Scored games whose scores stay well inside a word, as nearly all do.
class SmallPointsScale {
 public:
  using Score = int64_t;
  using Stored = int64_t;
  static constexpr bool kScored = true;

  // Is thrown when a score does not fit. PointsScale must then take over.
  struct Overflow : std::exception {};

  explicit SmallPointsScale(Budget& /*budget*/) {}

  static Score Lowest() { return -kInfinity; }
  static Score Highest() { return kInfinity; }
  static Score OfOutcome(const Integer& outcome) {
    return Checked(outcome.is_small() ? outcome.small() : kInfinity);
  }

  static Score Up(Score child, const Integer& points, bool again) {
    return Plus(again ? child : -child, OfOutcome(points));
  }
  static Score Down(Score bound, const Integer& points, bool again) {
    const Score rest = Plus(bound, -OfOutcome(points));
    return again ? rest : -rest;
  }

  static Stored Pack(Score score) { return score; }
  static Score Unpack(Stored stored) { return stored; }

 private:
  static constexpr Score kInfinity = Score{1} << 61;

  static bool IsFinite(Score score) { return score > -kInfinity && score < kInfinity; }
  static Score Checked(Score score) {
    if (!IsFinite(score)) [[unlikely]] {
      throw Overflow();
    }
    return score;
  }
  static Score Plus(Score score, Score points) {
    return IsFinite(score) ? Checked(score + points) : score;
  }
};

// Scored games: an integer of any size, or an infinity. Thread-safe.
class PointsScale {
 public:
  struct Score {
    int infinity = 0;  // -1, 0 or 1.
    Integer finite;

    std::optional<Integer> IfFinite() const {
      return infinity == 0 ? std::optional(finite) : std::nullopt;
    }
    std::strong_ordering operator<=>(const Score&) const = default;
  };
  // | value | 0 | for most scores, and | number in rare_ | 1 | for the rest.
  using Stored = int64_t;
  static constexpr bool kScored = true;

  explicit PointsScale(Budget& budget) : rare_(0, budget) {}

  static Score Lowest() { return {.infinity = -1}; }
  static Score Highest() { return {.infinity = 1}; }
  static Score Before(const Score& score) { return {.finite = score.finite - 1}; }
  static Score OfOutcome(const Integer& outcome) { return {.finite = outcome}; }

  static Score Up(const Score& child, const Integer& points, bool again) {
    if (child.infinity != 0) return {.infinity = again ? child.infinity : -child.infinity};
    return {.finite = again ? points + child.finite : points - child.finite};
  }
  static Score Down(const Score& bound, const Integer& points, bool again) {
    return Up(bound, again ? -points : points, again);
  }

  Stored Pack(const Score& score) {
    if (score.infinity != 0) return score.infinity < 0 ? kStoredLowest : kStoredHighest;
    Position words;
    AppendInteger(score.finite, words);
    if (words.size() == 1) return static_cast<Stored>(words[0]);
    const std::scoped_lock lock(mutex_);
    return Stored{rare_.Add(words).id} << 1 | 1;
  }
  Score Unpack(Stored stored) const {
    if ((stored & 1) == 0) return {.finite = stored >> 1};
    if (stored < 0) return stored == kStoredLowest ? Lowest() : Highest();
    const std::scoped_lock lock(mutex_);
    Words words = rare_[static_cast<WordIndex::Id>(stored >> 1)];
    return {.finite = TakeInteger(words)};
  }

 private:
  static constexpr Stored kStoredLowest = -1;
  static constexpr Stored kStoredHighest = -3;

  mutable std::mutex mutex_;
  WordIndex rare_;
};

}  // namespace zermelo
