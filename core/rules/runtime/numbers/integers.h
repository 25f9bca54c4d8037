// The part of Python's integers that needs GMP. The rest is in hot/ints.h.

#pragma once

#include <gmpxx.h>

#include <optional>
#include <string>

#include "core/base/integer.h"
#include "core/base/primes.h"
#include "core/rules/runtime/hot/ints.h"
#include "core/rules/syntax/source.h"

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

// What work on big ints keeps from one call to the next.
struct Runtime::BigNumbers {
  mpz_class scratch;
  mpq_class ratio;                    // The same, for Fractions.
  std::optional<PrimeTester> primes;  // Made when first needed.
};
Runtime::BigNumbers& BigNumbersOf(Runtime& runtime);

// Routines.
Word PowerMod(Runtime& runtime, Word base, Word exponent, Word modulus);
Word Gcd(Runtime& runtime, Word a, Word b);
Word Lcm(Runtime& runtime, Word a, Word b);
Word Comb(Runtime& runtime, Word n, Word k);
Word Factorial(Runtime& runtime, Word n);
Word IsPrime(Runtime& runtime, Word n);

}  // namespace zermelo::rules
