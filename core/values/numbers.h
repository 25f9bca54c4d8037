#pragma once

#include <gmpxx.h>

#include <cstdint>
#include <optional>

#include "core/base/array.h"
#include "core/base/word_index.h"

namespace zermelo {

// A dyadic fraction of any size, in a word. Equal numbers have equal words, and 0 is 0.
//
// An even word is a fixed-point number. An odd one stands for a number that is too fine or too
// large for that, which is kept in a Numbers.
enum class Number : int64_t {};

// Not thread-safe.
class Numbers {
 public:
  explicit Numbers(Budget& budget) : index_(0, budget), rare_(budget), digits_(budget) {}

  // REQUIRES: its denominator is a power of two.
  Number Of(const mpq_class& value);
  static Number OfSmall(int32_t value) { return Number{value * kOne}; }
  mpq_class ValueOf(Number number) const;
  double Approximately(Number number) const {
    return AreFixed(number, {}) ? static_cast<double>(number) / kOne : ValueOf(number).get_d();
  }

  // Negative, 0 or positive, as `a` is less than, equal to or more than `b`.
  int Compare(Number a, Number b) const {
    if (!AreFixed(a, b)) return cmp(ValueOf(a), ValueOf(b));
    return static_cast<int>(a > b) - static_cast<int>(a < b);
  }
  int Sign(Number number) const { return Compare(number, {}); }

  Number Sum(Number a, Number b);
  Number Negative(Number number) {
    return AreFixed(number, {}) ? Number{-static_cast<int64_t>(number)} : Of(-ValueOf(number));
  }

  // The number that is born first, strictly between these. REQUIRES: low < high.
  Number SimplestBetween(std::optional<Number> low, std::optional<Number> high);
  // Whether `a` has a smaller denominator, or the same and is nearer 0.
  bool IsSimpler(Number a, Number b) const;

 private:
  static constexpr int kFractionBits = 29;
  static constexpr int64_t kOne = int64_t{1} << (kFractionBits + 1);
  static constexpr int64_t kEnd = int64_t{1} << 62;

  static bool AreFixed(Number a, Number b) {
    return ((static_cast<int64_t>(a) | static_cast<int64_t>(b)) & 1) == 0;
  }

  WordIndex index_;
  ChargedVector<mpq_class> rare_;
  MemoryCharge digits_;
};

// The greatest integer that is not above it.
mpz_class Floor(const mpq_class& value);

}  // namespace zermelo
