// A number that has no small factor takes the Baillie-PSW test, whose cost grows nearly as the cube
// of its length. So a game of large primes spends its time here, and the threads of a search that
// follow one line all want the same test at once. The first makes it. The others, instead of
// waiting, test the numbers that are likely to be wanted next: they extend the progression that the
// last three formed, as n, n + 2, n + 4 do, or n + 2^k as k falls. A wrong guess only wastes time.

#include "core/base/primes.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>
#include <span>

#include "core/base/baillie_psw.h"
#include "core/base/error.h"
#include "core/base/montgomery.h"
#include "core/base/prime_table.h"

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

Words LimbsOf(const mpz_class& n) {
  return {mpz_limbs_read(n.get_mpz_t()), mpz_size(n.get_mpz_t())};
}

size_t BitLength(const mpz_class& n) { return mpz_sizeinbase(n.get_mpz_t(), 2); }

// Extends three numbers to a sequence whose differences have a constant ratio.
class Progression {
 public:
  explicit Progression(const std::array<mpz_class, 3>& first)
      : term_(first[2]),
        step_(first[2] - first[1]),
        step_before_(first[1] - first[0]),
        most_bits_(std::min(BitLength(term_) * 5 / 4, PrimeTester::kMostBits)) {}

  // The next term that needs a dear test. There is none after a term that is not whole, or that
  // would take much longer than the third.
  std::optional<Words> NextCandidate() {
    while (terms_left_-- > 0 && step_ != 0 && step_before_ != 0) {
      const mpz_class square = step_ * step_;
      if (mpz_divisible_p(square.get_mpz_t(), step_before_.get_mpz_t()) == 0) break;
      step_before_ = square / step_before_;
      step_.swap(step_before_);
      term_ += step_;
      const Words limbs = LimbsOf(term_);
      if (term_ < 0 || limbs.size() <= kMostQuickLimbs || BitLength(term_) > most_bits_) break;
      if (!HasSmallFactor(limbs)) return limbs;
    }
    return std::nullopt;
  }

 private:
  mpz_class term_;
  mpz_class step_;
  mpz_class step_before_;
  size_t most_bits_;
  int terms_left_ = 256;
};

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

PrimeTester::PrimeTester(Budget& budget) : budget_(budget), table_(PrimeTable::For(budget)) {}

bool PrimeTester::IsPrime(const mpz_class& n) {
  if (n < 2) return false;
  if (n.fits_ulong_p()) return zermelo::IsPrime(n.get_ui());
  CheckSize(BitLength(n));
  const bool has_many_limbs = LimbsOf(n).size() > kMostQuickLimbs;
  if (has_many_limbs) {
    std::ranges::rotate(asked_, asked_.begin() + 1);
    asked_.back() = n;
  }
  if (HasSmallFactor(LimbsOf(n))) return false;
  budget_.Poll();
  const bool passed = has_many_limbs ? PassesSharedTest(n) : PassesBailliePsw(n.get_mpz_t());
  if (passed) budget_.NoteProbablePrime();
  return passed;
}

bool PrimeTester::PassesSharedTest(const mpz_class& n) {
  using State = PrimeTable::State;
  const PrimeTable::Entry entry = table_->Test(LimbsOf(n));
  if (entry.state != State::kBeingTested) return entry.state == State::kProbablePrime;
  for (Progression likely(asked_); table_->StateOf(entry.id) == State::kBeingTested;) {
    const std::optional<Words> candidate = likely.NextCandidate();
    if (!candidate) break;
    budget_.Poll();
    table_->Test(*candidate);
  }
  return table_->Await(entry.id) == State::kProbablePrime;
}

}  // namespace zermelo
