#include "core/base/baillie_psw.h"

#include <array>
#include <cstdint>

#include "core/base/montgomery.h"

namespace zermelo {
namespace {

// All ones if the bit is set, and otherwise 0.
uint64_t MaskOfBit(const mp_limb_t* limbs, size_t bit) {
  return -(limbs[bit / 64] >> bit % 64 & 1);
}

// With n - 1 = d * 2^s, d odd: 2^d is 1, or 2^(d * 2^r) is -1 for some r < s.
template <size_t kLimbs>
bool IsStrongToBaseTwo(mpz_srcptr n, const Montgomery<kLimbs>& ring) {
  const mp_limb_t* limbs = mpz_limbs_read(n);
  const size_t twos = mpz_scan1(n, 1);
  auto power = ring.one();
  for (size_t bit = mpz_sizeinbase(n, 2); bit-- > twos;) {
    power = ring.Multiply(power, power);
    power = ring.Add(power, ring.Choose(MaskOfBit(limbs, bit), power, {}));
  }
  power = ring.Reduce(power);
  if (power == ring.one()) return true;
  const auto minus_one = ring.Negate(ring.one());
  for (size_t r = 1; r < twos && power != minus_one; ++r)
    power = ring.Reduce(ring.Multiply(power, power));
  return power == minus_one;
}

// The extra strong Lucas test. Q is 1, and P the least from 3 whose P^2 - 4 has Jacobi symbol -1.
// With n + 1 = d * 2^s, d odd:
//     U(d) is 0 and V(d) is 2 or -2, or V(d * 2^r) is 0 for some r < s - 1.
template <size_t kLimbs>
bool IsExtraStrongLucas(mpz_srcptr n, const Montgomery<kLimbs>& ring) {
  constexpr uint64_t kSuspectsSquareAt = 20;  // A square has no such P.
  const auto two = ring.Reduce(ring.Add(ring.one(), ring.one()));
  auto p = two;
  for (uint64_t number = 3;; ++number) {
    p = ring.Reduce(ring.Add(p, ring.one()));
    const int symbol = mpz_ui_kronecker(number * number - 4, n);
    if (symbol < 0) break;
    if (symbol == 0 || (number == kSuspectsSquareAt && mpz_perfect_square_p(n) != 0)) return false;
  }

  const auto minus_two = ring.Negate(two);
  const auto minus_p = ring.Negate(p);

  std::array<mp_limb_t, kLimbs> successor{};
  for (size_t i = 0; i < kLimbs; ++i) successor[i] = mpz_getlimbn(n, static_cast<mp_size_t>(i));
  mpn_add_1(successor.data(), successor.data(), kLimbs, 1);
  const size_t twos = mpn_scan1(successor.data(), 0);
  auto v = two;  // V(k) and V(k + 1), as k takes on the bits of d.
  auto next = p;
  for (size_t bit = mpz_sizeinbase(n, 2) + 1; bit-- > twos;) {
    const uint64_t is_set = MaskOfBit(successor.data(), bit);
    const auto half = ring.Choose(is_set, next, v);
    const auto even = ring.Add(ring.Multiply(half, half), minus_two);
    const auto odd = ring.Add(ring.Multiply(v, next), minus_p);
    v = ring.Choose(is_set, odd, even);
    next = ring.Choose(is_set, even, odd);
  }
  v = ring.Reduce(v);
  const bool u_is_zero = ring.Reduce(ring.Multiply(p, v)) == ring.Reduce(ring.Multiply(two, next));
  if (u_is_zero && (v == two || v == minus_two)) return true;
  for (size_t r = 0; r + 1 < twos; ++r) {
    if (v == decltype(v){}) return true;
    v = ring.Reduce(ring.Add(ring.Multiply(v, v), minus_two));
  }
  return false;
}

template <size_t kLimbs>
bool PassesWith(mpz_srcptr n, size_t bits) {
  if constexpr (kLimbs > kMostQuickLimbs) {
    // Up to this many repetitions, GMP runs that test alone.
    return mpz_probab_prime_p(n, 24) != 0;
  } else {
    if (bits > Montgomery<kLimbs>::kMostBits) return PassesWith<kLimbs + 1>(n, bits);
    const Montgomery<kLimbs> ring(n);
    return IsStrongToBaseTwo(n, ring) && IsExtraStrongLucas(n, ring);
  }
}

}  // namespace

bool PassesBailliePsw(mpz_srcptr n) { return PassesWith<1>(n, mpz_sizeinbase(n, 2)); }

}  // namespace zermelo
