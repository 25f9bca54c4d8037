// Python's integers. The inline functions deal with immediates, and leave the rest to GMP.

#pragma once

#include <gmpxx.h>

#include <string>

#include "core/base/integer.h"
#include "core/rules/runtime/runtime.h"

namespace zermelo::rules {

// Lends an int to GMP, to be read.
class Mpz {
 public:
  explicit Mpz(Word number);
  Mpz(const Mpz&) = delete;
  Mpz& operator=(const Mpz&) = delete;

  mpz_srcptr get() const { return &view_; }
  size_t bits() const { return mpz_sgn(&view_) == 0 ? 0 : mpz_sizeinbase(&view_, 2); }

 private:
  mp_limb_t limb_ = 0;
  __mpz_struct view_{};
};

// Throws Fault past kMostIntegerBits.
Word FromMpz(Heap& heap, mpz_srcptr number);
Word FromInteger(Heap& heap, const Integer& number);
inline Integer ToInteger(Word number) {
  return IsImmediate(number) ? Integer(SmallValue(number)) : Integer(mpz_class(Mpz(number).get()));
}
// For a message: a long number is cut short.
std::string Brief(const Integer& number);

inline bool IsNegative(Word number) {
  return IsImmediate(number) ? SmallValue(number) < 0 : ObjectOf(number).negative;
}
// The number itself, or one as far out as an immediate goes.
inline int64_t Saturate(Word number) {
  constexpr int64_t kFar = int64_t{1} << 62;
  if (IsImmediate(number)) return SmallValue(number);
  return IsNegative(number) ? -kFar : kFar;
}
inline int64_t Signed(Word word) { return static_cast<int64_t>(word); }

inline bool IntLess(Word a, Word b) {
  return IsImmediate(a | b) ? Signed(a) < Signed(b) : mpz_cmp(Mpz(a).get(), Mpz(b).get()) < 0;
}

// Any of the arithmetic Ops, for any operands.
Word Calculate(Runtime& runtime, Op op, Word a, Word b);

inline Word Add(Runtime& runtime, Word a, Word b) {
  int64_t sum = 0;
  if (IsImmediate(a | b) && !__builtin_add_overflow(Signed(a), Signed(b), &sum)) [[likely]] {
    return sum;
  }
  return Calculate(runtime, Op::kAdd, a, b);
}

inline Word Subtract(Runtime& runtime, Word a, Word b) {
  int64_t rest = 0;
  if (IsImmediate(a | b) && !__builtin_sub_overflow(Signed(a), Signed(b), &rest)) [[likely]] {
    return rest;
  }
  return Calculate(runtime, Op::kSubtract, a, b);
}

inline Word Multiply(Runtime& runtime, Word a, Word b) {
  int64_t product = 0;
  if (IsImmediate(a | b) && !__builtin_mul_overflow(SmallValue(a), Signed(b), &product))
      [[likely]] {
    return product;
  }
  return Calculate(runtime, Op::kMultiply, a, b);
}

inline Word Divide(Runtime& runtime, Word a, Word b) {
  if (!IsImmediate(a | b) || Signed(b) <= 0) [[unlikely]] {
    return Calculate(runtime, Op::kDivide, a, b);
  }
  return Small(Signed(a) / Signed(b) - (Signed(a) % Signed(b) < 0 ? 1 : 0));
}

inline Word Modulo(Runtime& runtime, Word a, Word b) {
  if (!IsImmediate(a | b) || Signed(b) <= 0) [[unlikely]] {
    return Calculate(runtime, Op::kModulo, a, b);
  }
  const int64_t rest = Signed(a) % Signed(b);
  return rest < 0 ? rest + b : rest;
}

inline Word BitAnd(Runtime& runtime, Word a, Word b) {
  return IsImmediate(a | b) ? a & b : Calculate(runtime, Op::kAnd, a, b);
}

inline Word BitOr(Runtime& runtime, Word a, Word b) {
  return IsImmediate(a | b) ? a | b : Calculate(runtime, Op::kOr, a, b);
}

inline Word BitXor(Runtime& runtime, Word a, Word b) {
  return IsImmediate(a | b) ? a ^ b : Calculate(runtime, Op::kXor, a, b);
}

inline Word ShiftLeft(Runtime& runtime, Word a, Word b) {
  if (IsImmediate(a | b) && b < Small(64) && Signed(a << b / 2) >> b / 2 == Signed(a)) [[likely]] {
    return a << b / 2;
  }
  return Calculate(runtime, Op::kShiftLeft, a, b);
}

inline Word ShiftRight(Runtime& runtime, Word a, Word b) {
  if (IsImmediate(a | b) && b < Small(64)) [[likely]] {
    return Small(SmallValue(a) >> b / 2);
  }
  return Calculate(runtime, Op::kShiftRight, a, b);
}

// Routines.
Word Power(Runtime& runtime, Word base, Word exponent);
Word PowerMod(Runtime& runtime, Word base, Word exponent, Word modulus);
Word Gcd(Runtime& runtime, Word a, Word b);
Word Lcm(Runtime& runtime, Word a, Word b);
Word Isqrt(Runtime& runtime, Word n);
Word Comb(Runtime& runtime, Word n, Word k);
Word Factorial(Runtime& runtime, Word n);
Word BitLength(Runtime& runtime, Word n);
Word BitCount(Runtime& runtime, Word n);
Word TestPrime(Runtime& runtime, Word n);

}  // namespace zermelo::rules
