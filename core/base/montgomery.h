#pragma once

#include <gmp.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

namespace zermelo {

// Modulo 2^64. Each step of Newton's method doubles the bits that are right, from three.
constexpr uint64_t InverseOfOdd(uint64_t n) {
  uint64_t inverse = n;
  for (int step = 0; step < 5; ++step) inverse *= 2 - n * inverse;
  return inverse;
}

// Arithmetic modulo an odd number n, with no division. A residue stands for x as x * 2^(64 kLimbs).
//
// n leaves the top four bits of its limbs free, so a residue need only be below 4n, and nothing is
// compared or subtracted until Reduce is called.
template <size_t kLimbs>
class Montgomery {
 public:
  using Residue = std::array<uint64_t, kLimbs>;
  static constexpr size_t kMostBits = 64 * kLimbs - 4;

  explicit Montgomery(mpz_srcptr n) {
    const auto size = static_cast<mp_size_t>(mpz_size(n));
    std::copy_n(mpz_limbs_read(n), size, modulus_.begin());
    minus_inverse_ = -InverseOfOdd(modulus_[0]);
    std::array<mp_limb_t, kLimbs + 1> power{};
    power.back() = 1;
    std::array<mp_limb_t, kLimbs + 1> quotient{};
    mpn_tdiv_qr(quotient.data(), one_.data(), 0, power.data(), kLimbs + 1, modulus_.data(), size);
  }

  // Is reduced.
  const Residue& one() const { return one_; }

  static Residue Add(const Residue& a, const Residue& b) {
    Residue sum;
    uint64_t carry = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < kLimbs; ++i) sum[i] = MultiplyAdd(a[i], 1, b[i], carry);
    return sum;
  }

  // Gives one below 2n. Each round adds one limb's product, and the multiple of n that clears the
  // lowest limb.
  [[gnu::always_inline]] Residue Multiply(const Residue& a, const Residue& b) const {
    Residue total{};
#pragma GCC unroll 4
    for (size_t i = 0; i < kLimbs; ++i) {
      uint64_t carry = 0;
      uint64_t clearing = 0;
      const uint64_t low = MultiplyAdd(a[0], b[i], total[0], carry);
      const uint64_t times = low * minus_inverse_;
      MultiplyAdd(times, modulus_[0], low, clearing);
#pragma GCC unroll 4
      for (size_t j = 1; j < kLimbs; ++j) {
        const uint64_t limb = MultiplyAdd(a[j], b[i], total[j], carry);
        total[j - 1] = MultiplyAdd(times, modulus_[j], limb, clearing);
      }
      total.back() = carry + clearing;
    }
    return total;
  }

  // The like of `a` that is below n. Only these may be compared.
  Residue Reduce(Residue a) const {
    while (mpn_cmp(a.data(), modulus_.data(), kLimbs) >= 0) {
      mpn_sub_n(a.data(), a.data(), modulus_.data(), kLimbs);
    }
    return a;
  }

  // `a` must be reduced.
  Residue Negate(Residue a) const {
    mpn_sub_n(a.data(), modulus_.data(), a.data(), kLimbs);
    return a;
  }

  // `a` if `mask` is all ones and `b` if it is 0. The bits of an exponent would defeat a branch.
  static Residue Choose(uint64_t mask, const Residue& a, const Residue& b) {
    Residue chosen;
#pragma GCC unroll 4
    for (size_t i = 0; i < kLimbs; ++i) chosen[i] = b[i] ^ ((a[i] ^ b[i]) & mask);
    return chosen;
  }

 private:
  // The low word of a * b + c + carry. The high word becomes the carry.
  static uint64_t MultiplyAdd(uint64_t a, uint64_t b, uint64_t c, uint64_t& carry) {
    const __uint128_t product = __uint128_t{a} * b;
    auto low = static_cast<uint64_t>(product);
    auto high = static_cast<uint64_t>(product >> 64);
    high += static_cast<uint64_t>(__builtin_add_overflow(low, c, &low));
    high += static_cast<uint64_t>(__builtin_add_overflow(low, carry, &low));
    carry = high;
    return low;
  }

  Residue modulus_{};
  uint64_t minus_inverse_;  // Of n, modulo 2^64.
  Residue one_{};
};

}  // namespace zermelo
