#include "core/base/primes.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <span>

#include "core/base/baillie_psw.h"
#include "core/base/error.h"
#include "core/base/montgomery.h"

namespace zermelo {
namespace {

// Tests whether a word is a multiple of an odd prime with one multiplication.
struct Divisor {
  bool Divides(uint64_t n) const { return n * inverse <= most_quotient; }

  uint64_t prime;
  uint64_t inverse;  // Modulo 2^64.
  uint64_t most_quotient;
};

// The odd primes up to 257.
constexpr auto kDivisors = [] {
  std::array<Divisor, 54> divisors{};
  for (uint64_t n = 3, count = 0; count < divisors.size(); n += 2) {
    const auto divides = [&](const Divisor& earlier) { return n % earlier.prime == 0; };
    if (std::ranges::any_of(std::span(divisors).first(count), divides)) continue;
    divisors.at(count++) = {n, InverseOfOdd(n), UINT64_MAX / n};
  }
  return divisors;
}();

// Subtracting the multiple of a prime that clears the lowest limb, and dropping that limb, does not
// change whether the prime divides a number.
bool HasSmallFactor(Words limbs) {
  return limbs[0] % 2 == 0 || std::ranges::any_of(kDivisors, [&](const Divisor& divisor) {
           uint64_t borrow = 0;
           for (const uint64_t limb : limbs.first(limbs.size() - 1)) {
             const uint64_t quotient = (limb - borrow) * divisor.inverse;
             borrow = static_cast<uint64_t>(__uint128_t{quotient} * divisor.prime >> 64) +
                      (limb < borrow ? 1 : 0);
           }
           return divisor.Divides(std::max(limbs.back(), borrow) - std::min(limbs.back(), borrow));
         });
}

}  // namespace

bool IsPrime(uint64_t n) {
  if (n % 2 == 0) return n == 2;
  for (const Divisor& divisor : kDivisors) {
    if (divisor.prime * divisor.prime > n) return n > 1;
    if (divisor.Divides(n)) return false;
  }
  const mp_limb_t limb = n;
  mpz_t view;
  return PassesBailliePsw(mpz_roinit_n(view, &limb, 1));
}

void PrimeTester::CheckSize(size_t bits) {
  if (bits <= kMostBits) return;
  throw Error(Reason::kLimitPassed,
              fmt::format("a number of {} bits is too large to test for primality: the limit is {}",
                          bits, kMostBits));
}

PrimeTester::PrimeTester(Budget& budget) : budget_(budget), tested_(0, budget), passed_(budget) {}

bool PrimeTester::IsPrime(const mpz_class& n) {
  if (n < 2) return false;
  if (n.fits_ulong_p()) return zermelo::IsPrime(n.get_ui());
  CheckSize(mpz_sizeinbase(n.get_mpz_t(), 2));
  const Words limbs(mpz_limbs_read(n.get_mpz_t()), mpz_size(n.get_mpz_t()));
  if (HasSmallFactor(limbs)) return false;
  const bool is_dear = limbs.size() > kMostQuickLimbs;
  if (const auto id = is_dear ? tested_.Find(limbs) : std::nullopt) return passed_[*id];

  budget_.Poll();
  const bool passed = PassesBailliePsw(n.get_mpz_t());
  if (passed) budget_.NoteProbablePrime();
  if (is_dear) {
    passed_.MakeRoom(1);
    tested_.Add(limbs);
    passed_.push_back(passed);
  }
  return passed;
}

}  // namespace zermelo
