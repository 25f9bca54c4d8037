#pragma once

#include <gmpxx.h>

#include <compare>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <ostream>
#include <string>
#include <string_view>

namespace zermelo {

// An exact integer. It stays in one machine word, with no allocation, whenever it fits.
class Integer {
 public:
  Integer() = default;
  Integer(int64_t value) : small_(value) {}  // NOLINT(google-explicit-constructor): a number.
  explicit Integer(mpz_class value);
  Integer(const Integer& other) : small_(other.small_) {
    if (other.big_) CopyBig(other);
  }
  Integer(Integer&&) noexcept = default;
  Integer& operator=(const Integer& other) { return *this = Integer(other); }
  Integer& operator=(Integer&&) noexcept = default;
  ~Integer() = default;

  // Reads an optional minus sign and decimal digits.
  static std::optional<Integer> Parse(std::string_view text);

  bool is_small() const { return big_ == nullptr; }
  int64_t small() const { return small_; }        // Requires is_small().
  const mpz_class& big() const { return *big_; }  // Requires !is_small().
  int sign() const { return static_cast<int>(small_ > 0) - static_cast<int>(small_ < 0); }
  size_t heap_bytes() const { return big_ ? BigBytes() : 0; }

  mpz_class ToMpz() const { return big_ ? *big_ : mpz_class(small_); }
  std::string ToString() const;

  friend Integer operator+(const Integer& a, const Integer& b) {
    int64_t sum = 0;
    if (a.big_ || b.big_ || __builtin_add_overflow(a.small_, b.small_, &sum)) return BigSum(a, b);
    return sum;
  }
  friend Integer operator-(const Integer& a, const Integer& b) {
    int64_t difference = 0;
    if (a.big_ || b.big_ || __builtin_sub_overflow(a.small_, b.small_, &difference)) {
      return BigDifference(a, b);
    }
    return difference;
  }
  friend Integer operator-(const Integer& a) { return Integer() - a; }
  Integer& operator+=(const Integer& other) { return *this = *this + other; }

  friend std::strong_ordering operator<=>(const Integer& a, const Integer& b) {
    return a.big_ || b.big_ ? BigCompare(a, b) <=> 0 : a.small_ <=> b.small_;
  }
  friend bool operator==(const Integer& a, const Integer& b) { return std::is_eq(a <=> b); }

  friend std::ostream& operator<<(std::ostream& out, const Integer& value) {
    return out << value.ToString();
  }

 private:
  static Integer BigSum(const Integer& a, const Integer& b);
  static Integer BigDifference(const Integer& a, const Integer& b);
  static int BigCompare(const Integer& a, const Integer& b);
  void CopyBig(const Integer& other);
  size_t BigBytes() const;

  int64_t small_ = 0;               // The value, or only its sign when big_ is set.
  std::unique_ptr<mpz_class> big_;  // Set only for values that do not fit small_.
};

}  // namespace zermelo
