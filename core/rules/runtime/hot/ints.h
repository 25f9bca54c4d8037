// Python's integers. Each operation is a template on how they are held: see kIsWord.
//
// Both ways rest on the same checked machine arithmetic. Where that does not give the answer, a
// Word goes on to GMP, and a machine integer bails out. An immediate Word is twice its number, so
// most operations work on it as it stands.

#pragma once

#include <bit>
#include <cstdint>

#include "core/rules/ir/operator.h"
#include "core/rules/runtime/hot/runtime.h"

namespace zermelo::rules {

// For any operands, by GMP.
ZERMELO_ONLY_READS Word Calculate(Runtime& runtime, Operator operation, Word a, Word b);
ZERMELO_ONLY_READS Word IsqrtOfAnyInt(Runtime& runtime, Word n);
ZERMELO_ONLY_READS int CompareBigInts(Word a, Word b);

// What the machine works on: the bits of a Word, or the integer itself.
template <typename Int>
using MachineInt = std::conditional_t<kIsWord<Int>, int64_t, Int>;
template <typename Int>
using Unsigned = std::conditional_t<sizeof(Int) == 8, uint64_t, __uint128_t>;

constexpr int64_t Signed(Word word) { return static_cast<int64_t>(word); }

template <typename Int>
Int FromNumber(int64_t number) {
  if constexpr (kIsWord<Int>) return Small(number);
  return number;
}

// The number itself, or one as far out as an immediate goes.
inline int64_t Saturate(Word number) {
  constexpr int64_t kFar = int64_t{1} << 62;
  if (IsImmediate(number)) return SmallValue(number);
  return ObjectOf(number).negative() ? -kFar : kFar;
}

// For an index or a count: the number, or else one that is too far out to be either.
template <typename Int>
int64_t ToNumber(Int number) {
  if constexpr (kIsWord<Int>) {
    return Saturate(number);
  } else {
    BailUnless(number == static_cast<int64_t>(number));
    return static_cast<int64_t>(number);
  }
}

template <typename Int>
Word BoxInt(Runtime& runtime, Int number) {
  constexpr Unsigned<Int> kHalf = uint64_t{1} << 62;
  if constexpr (kIsWord<Int>) {
    return number;
  } else {
    if (static_cast<Unsigned<Int>>(number) + kHalf < 2 * kHalf) [[likely]] {
      return Small(static_cast<int64_t>(number));
    }
    BailUnless(sizeof(Int) > 8, Bail::kLongInt);
    const __uint128_t size = number < 0 ? -static_cast<__uint128_t>(number) : number;
    Object& big = runtime.heap.New(Object::Kind::kBigInt, size >> 64 == 0 ? 1 : 2, 2);
    if (number < 0) big.subclass = Class::kNegative;
    big.items[0] = static_cast<Word>(size);
    big.items[1] = static_cast<Word>(size >> 64);
    return WordOf(big);
  }
}

template <typename Int>
Int UnboxInt(Word word) {
  if constexpr (kIsWord<Int>) {
    return word;
  } else {
    if (IsImmediate(word)) [[likely]] {
      return SmallValue(word);
    }
    BailUnless(IsObject(word));
    BailUnless(sizeof(Int) > 8, Bail::kLongInt);
    const Object& big = ObjectOf(word);
    const Word high = big.size > 1 ? big.items[1] : 0;
    BailUnless(big.size <= 2 && Signed(high) >= 0, Bail::kLongInt);
    const auto size = static_cast<Int>(__uint128_t{high} << 64 | big.items[0]);
    return big.negative() ? -size : size;
  }
}

template <typename Int>
bool IsNegative(Int number) {
  if constexpr (kIsWord<Int>) return Saturate(number) < 0;
  return static_cast<MachineInt<Int>>(number) < 0;
}

template <typename Int>
bool IntLess(Int a, Int b) {
  if constexpr (kIsWord<Int>) {
    if (!IsImmediate(a | b)) return CompareBigInts(a, b) < 0;
  }
  return static_cast<MachineInt<Int>>(a) < static_cast<MachineInt<Int>>(b);
}

template <typename Int>
bool IntEqual(Int a, Int b) {
  if constexpr (kIsWord<Int>) {
    if (!IsImmediate(a & b)) return CompareBigInts(a, b) == 0;
  }
  return a == b;
}

// Checked machine arithmetic. Each returns false if it cannot give the result.
namespace machine {

template <typename T>
constexpr int kBits = 8 * sizeof(T);

// Rounds down. A negative dividend is complemented, so that the division is unsigned.
template <typename T>
bool Divide(T a, T b, T& quotient) {
  if (b <= 0) [[unlikely]] {
    if (b == 0 || __builtin_sub_overflow(0, a, &a) || __builtin_sub_overflow(0, b, &b))
      return false;
  }
  const T sign = a >> (kBits<T> - 1);
  quotient =
      static_cast<T>(static_cast<Unsigned<T>>(a ^ sign) / static_cast<Unsigned<T>>(b)) ^ sign;
  return true;
}

template <typename T>
bool ShiftLeft(T a, T count, T& shifted) {
  if (static_cast<Unsigned<T>>(count) >= kBits<T>) return false;
  shifted = a << count;
  return shifted >> count == a;
}

template <typename T>
bool Power(T base, T exponent, T& power) {
  if (base == 2) return ShiftLeft<T>(1, exponent, power);
  for (power = 1; exponent > 0; exponent >>= 1) {
    if (__builtin_mul_overflow(power, (exponent & 1) != 0 ? base : 1, &power) ||
        (exponent > 1 && __builtin_mul_overflow(base, base, &base))) {
      return false;
    }
  }
  return exponent == 0;
}

}  // namespace machine

// `checked(x, y, result, scale)` is given machine integers, each its number shifted left by
// `scale`.
template <Operator kOperation, typename Int, typename Checked>
[[gnu::always_inline]] inline Int Compute(Runtime& runtime, Int a, Int b, Checked checked) {
  MachineInt<Int> result = 0;
  if constexpr (kIsWord<Int>) {
    if (IsImmediate(a | b) && checked(Signed(a), Signed(b), result, 1)) [[likely]] {
      return result;
    }
    return Calculate(runtime, kOperation, a, b);
  } else {
    BailUnless(checked(a, b, result, 0), Bail::kLongInt);
    return result;
  }
}

template <typename Int>
Int Add(Runtime& runtime, Int a, Int b) {
  return Compute<Operator::kAdd>(runtime, a, b, [](auto x, auto y, auto& sum, int /*scale*/) {
    return !__builtin_add_overflow(x, y, &sum);
  });
}

template <typename Int>
Int Subtract(Runtime& runtime, Int a, Int b) {
  return Compute<Operator::kSubtract>(runtime, a, b, [](auto x, auto y, auto& rest, int /*scale*/) {
    return !__builtin_sub_overflow(x, y, &rest);
  });
}

template <typename Int>
Int Multiply(Runtime& runtime, Int a, Int b) {
  return Compute<Operator::kMultiply>(runtime, a, b, [](auto x, auto y, auto& product, int scale) {
    return !__builtin_mul_overflow(x >> scale, y, &product);
  });
}

template <typename Int>
Int Divide(Runtime& runtime, Int a, Int b) {
  if constexpr (!kIsWord<Int>) BailUnless(b != 0);
  return Compute<Operator::kDivide>(runtime, a, b, [](auto x, auto y, auto& quotient, int scale) {
    if (!machine::Divide(x, y, quotient)) return false;
    quotient <<= scale;
    return true;
  });
}

template <typename Int>
Int Modulo(Runtime& runtime, Int a, Int b) {
  if constexpr (!kIsWord<Int>) BailUnless(b != 0);
  return Compute<Operator::kModulo>(runtime, a, b, [](auto x, auto y, auto& rest, int /*scale*/) {
    decltype(x) quotient = 0;
    if (!machine::Divide(x, y, quotient)) return false;
    rest = static_cast<decltype(x)>(x - static_cast<Unsigned<Int>>(quotient) * y);
    return true;
  });
}

template <typename Int>
Int BitAnd(Runtime& runtime, Int a, Int b) {
  return Compute<Operator::kAnd>(runtime, a, b, [](auto x, auto y, auto& bits, int /*scale*/) {
    bits = x & y;
    return true;
  });
}

template <typename Int>
Int BitOr(Runtime& runtime, Int a, Int b) {
  return Compute<Operator::kOr>(runtime, a, b, [](auto x, auto y, auto& bits, int /*scale*/) {
    bits = x | y;
    return true;
  });
}

template <typename Int>
Int BitXor(Runtime& runtime, Int a, Int b) {
  return Compute<Operator::kXor>(runtime, a, b, [](auto x, auto y, auto& bits, int /*scale*/) {
    bits = x ^ y;
    return true;
  });
}

template <typename Int>
Int ShiftLeft(Runtime& runtime, Int a, Int count) {
  return Compute<Operator::kShiftLeft>(runtime, a, count,
                                       [](auto x, auto y, auto& shifted, int scale) {
                                         return machine::ShiftLeft(x, y >> scale, shifted);
                                       });
}

template <typename Int>
Int ShiftRight(Runtime& runtime, Int a, Int count) {
  if constexpr (!kIsWord<Int>) BailUnless(count >= 0);
  return Compute<Operator::kShiftRight>(
      runtime, a, count, [](auto x, auto y, auto& shifted, int scale) {
        constexpr int kTop = machine::kBits<Int> - 1;
        if (y < 0) return false;
        shifted = x >> (y >> scale < kTop ? y >> scale : kTop) >> scale << scale;
        return true;
      });
}

template <typename Int>
Int Power(Runtime& runtime, Int base, Int exponent) {
  if constexpr (!kIsWord<Int>) BailUnless(exponent >= 0);
  return Compute<Operator::kPower>(runtime, base, exponent,
                                   [](auto x, auto y, auto& power, int scale) {
                                     return machine::Power(x >> scale, y >> scale, power) &&
                                            machine::ShiftLeft<decltype(x)>(power, scale, power);
                                   });
}

// A double's root is rounded correctly, so below 2^52 it cannot reach the next whole number.
template <typename Int>
Int Isqrt(Runtime& runtime, Int number) {
  if (IsNegative(number) || !IntLess(number, FromNumber<Int>(int64_t{1} << 52))) [[unlikely]] {
    return UnboxInt<Int>(IsqrtOfAnyInt(runtime, BoxInt(runtime, number)));
  }
  const auto square = static_cast<double>(ToNumber(number));
#ifdef ZERMELO_BITCODE
  const double root = __builtin_elementwise_sqrt(square);  // It needs no C library.
#else
  const double root = __builtin_sqrt(square);
#endif
  return FromNumber<Int>(static_cast<int64_t>(root));
}

// Visits the words of the number's size, lowest first.
template <typename Int, typename Visitor>
void ForEachLimb(Int number, Visitor visit) {
  MachineInt<Int> small = number;
  if constexpr (kIsWord<Int>) {
    if (!IsImmediate(number)) {
      for (const Word limb : ItemsOf(number)) visit(limb);
      return;
    }
    small = SmallValue(number);
  }
  const auto bits = static_cast<Unsigned<Int>>(small);
  const Unsigned<Int> size = small < 0 ? -bits : bits;
  visit(static_cast<uint64_t>(size));
  if constexpr (sizeof(Int) > 8) visit(static_cast<uint64_t>(size >> 64));
}

template <typename Int>
int64_t BitLength(Int number) {
  int64_t length = 0;
  int64_t below = 0;
  ForEachLimb(number, [&](uint64_t limb) {
    if (limb != 0) length = below + 64 - std::countl_zero(limb);
    below += 64;
  });
  return length;
}

template <typename Int>
int64_t BitCount(Int number) {
  int64_t count = 0;
  ForEachLimb(number, [&](uint64_t limb) { count += std::popcount(limb); });
  return count;
}

}  // namespace zermelo::rules
