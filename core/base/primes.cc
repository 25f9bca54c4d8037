#include "core/base/primes.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/base/error.h"

namespace zermelo {
namespace {

constexpr std::array<uint64_t, 15> kSmallPrimes = {2,  3,  5,  7,  11, 13, 17, 19,
                                                   23, 29, 31, 37, 41, 43, 47};

// GMP runs Baillie-PSW alone up to this many repetitions. It has no pseudoprime below 2^64.
bool PassesBailliePsw(mpz_srcptr n) { return mpz_probab_prime_p(n, 24) != 0; }

bool HasSmallFactor(const mpz_class& n) {
  constexpr uint64_t kProduct = 614889782588491410;  // Of kSmallPrimes.
  const uint64_t rest = mpz_fdiv_ui(n.get_mpz_t(), kProduct);
  return std::ranges::any_of(kSmallPrimes, [&](uint64_t prime) { return rest % prime == 0; });
}

}  // namespace

bool IsPrime(uint64_t n) {
  for (const uint64_t prime : kSmallPrimes) {
    if (n % prime == 0) return n == prime;
  }
  if (n < kSmallPrimes.back() * kSmallPrimes.back()) return n > 1;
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
  if (HasSmallFactor(n)) return false;
  const Words limbs(mpz_limbs_read(n.get_mpz_t()), mpz_size(n.get_mpz_t()));
  if (const auto id = tested_.Find(limbs)) return passed_[*id];

  budget_.Poll();
  const bool passed = PassesBailliePsw(n.get_mpz_t());
  if (passed) budget_.NoteProbablePrime();
  passed_.MakeRoom(1);
  tested_.Add(limbs);
  passed_.push_back(passed);
  return passed;
}

}  // namespace zermelo
