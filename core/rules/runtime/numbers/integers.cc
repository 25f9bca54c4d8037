#include "core/rules/runtime/numbers/integers.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "core/rules/limits.h"

namespace zermelo::rules {
namespace {

static_assert(kMostModularBits == PrimeTester::kMostBits);

[[noreturn]] void FailSize() {
  throw Fault(fmt::format("this integer would pass the limit of {} bits", kMostIntegerBits),
              Reason::kLimitPassed);
}

// GMP aborts if it cannot allocate, so a lower bound on a result's size is checked beforehand.
void CheckBits(double at_least) {
  if (at_least > kMostIntegerBits) FailSize();
}

void CheckModularOperand(Word number, std::string_view function) {
  if (const size_t bits = Mpz(number).bits(); bits > kMostModularBits) {
    throw Fault(fmt::format("{} is given a number of {} bits, and its limit is {} bits", function,
                            bits, kMostModularBits),
                Reason::kLimitPassed);
  }
}

void RefuseNegative(Word number, std::string_view what) {
  if (IsNegative(number)) {
    throw Fault(fmt::format("{} cannot be negative, but is {}", what, Brief(ToInteger(number))));
  }
}

double Log2(Word positive) {
  long exponent = 0;  // NOLINT(google-runtime-int): GMP's type.
  const double fraction = mpz_get_d_2exp(&exponent, Mpz(positive).get());
  return std::log2(std::abs(fraction)) + static_cast<double>(exponent);
}

// The result of a GMP function that writes to its first argument.
template <typename Function, typename... Arguments>
Word Apply(Runtime& runtime, Function function, Arguments... arguments) {
  runtime.budget.Poll();
  mpz_ptr result = BigNumbersOf(runtime).scratch.get_mpz_t();
  function(result, arguments...);
  return FromMpz(runtime.heap, result);
}

Word Shift(Runtime& runtime, Operator op, Word number, Word count) {
  RefuseNegative(count, "the count of a shift");
  const int64_t places = Saturate(count);
  if (op == Operator::kShiftRight)
    return Apply(runtime, mpz_fdiv_q_2exp, Mpz(number).get(), places);
  if (number == 0) return 0;
  CheckBits(static_cast<double>(places));
  return Apply(runtime, mpz_mul_2exp, Mpz(number).get(), places);
}

Word BigPower(Runtime& runtime, Word base, Word exponent) {
  if (IsNegative(exponent)) {
    throw Fault(fmt::format("the exponent of an int is {}; for a fraction, write float(x) ** n",
                            Brief(ToInteger(exponent))));
  }
  if (exponent == 0) return Small(1);
  if (base == Small(2)) return ShiftLeft(runtime, Small(1), exponent);
  if (base == 0 || base == Small(1)) return base;
  if (base == Small(-1)) return BitAnd(runtime, exponent, Small(1)) == 0 ? Small(1) : base;
  const int64_t count = Saturate(exponent);
  CheckBits(Log2(base) * static_cast<double>(count));
  return Apply(runtime, mpz_pow_ui, Mpz(base).get(), count);
}

}  // namespace

Runtime::BigNumbers& BigNumbersOf(Runtime& runtime) {
  if (runtime.big == nullptr) runtime.big = std::make_unique<Runtime::BigNumbers>();
  return *runtime.big;
}

int CompareBigInts(Word a, Word b) { return mpz_cmp(Mpz(a).get(), Mpz(b).get()); }

Mpz::Mpz(Word number) {
  if (IsImmediate(number)) {
    limb_ = std::abs(SmallValue(number));
    mpz_roinit_n(&view_, &limb_, SmallValue(number) < 0 ? -1 : 1);
  } else {
    const Object& big = ObjectOf(number);
    const mp_size_t size = big.size;
    mpz_roinit_n(&view_, big.items, big.negative() ? -size : size);
  }
}

Word FromMpz(Heap& heap, mpz_srcptr number) {
  if (mpz_fits_slong_p(number) != 0 && FitsSmall(mpz_get_si(number))) {
    return Small(mpz_get_si(number));
  }
  if (mpz_size(number) * GMP_LIMB_BITS > kMostIntegerBits) FailSize();
  Object& big = heap.Copy(Object::Kind::kBigInt, {mpz_limbs_read(number), mpz_size(number)});
  if (mpz_sgn(number) < 0) big.subclass = Class::kNegative;
  return WordOf(big);
}

Word FromInteger(Heap& heap, const Integer& number) {
  if (number.is_small() && FitsSmall(number.small())) return Small(number.small());
  return FromMpz(heap, number.ToMpz().get_mpz_t());
}

std::string Brief(const Integer& number) {
  constexpr size_t kMostDigits = 50;
  std::string digits = number.ToString();
  if (digits.size() <= kMostDigits) return digits;
  return fmt::format("{}... ({} digits)", digits.substr(0, kMostDigits / 2), digits.size());
}

Word Calculate(Runtime& runtime, Operator operation, Word a, Word b) {
  const auto with = [&](auto function) {
    return Apply(runtime, function, Mpz(a).get(), Mpz(b).get());
  };
  if ((operation == Operator::kDivide || operation == Operator::kModulo) && b == 0) {
    throw Fault::Raised("ZeroDivisionError", "division by zero; test the divisor first");
  }
  switch (operation) {
    case Operator::kAdd:
      return with(mpz_add);
    case Operator::kSubtract:
      return with(mpz_sub);
    case Operator::kMultiply:
      return with(mpz_mul);
    case Operator::kDivide:
      return with(mpz_fdiv_q);
    case Operator::kModulo:
      return with(mpz_fdiv_r);
    case Operator::kAnd:
      return with(mpz_and);
    case Operator::kOr:
      return with(mpz_ior);
    case Operator::kXor:
      return with(mpz_xor);
    case Operator::kPower:
      return BigPower(runtime, a, b);
    default:
      return Shift(runtime, operation, a, b);
  }
}

Word PowerMod(Runtime& runtime, Word base, Word exponent, Word modulus) {
  if (modulus == 0) throw Fault("the modulus of pow cannot be zero");
  for (const Word operand : {base, exponent, modulus}) CheckModularOperand(operand, "pow");
  if (modulus == Small(1) || modulus == Small(-1)) return 0;
  if (IsNegative(exponent) && Gcd(runtime, base, modulus) != Small(1)) {
    throw Fault("the base of pow has no inverse for this modulus");
  }
  const Word power =
      Apply(runtime, mpz_powm, Mpz(base).get(), Mpz(exponent).get(), Mpz(modulus).get());
  return Modulo(runtime, power, modulus);
}

Word Gcd(Runtime& runtime, Word a, Word b) {
  if (IsImmediate(a | b) && Signed(a | b) >= 0) return std::gcd(a, b);
  return Apply(runtime, mpz_gcd, Mpz(a).get(), Mpz(b).get());
}

Word Lcm(Runtime& runtime, Word a, Word b) {
  return Apply(runtime, mpz_lcm, Mpz(a).get(), Mpz(b).get());
}

Word IsqrtOfAnyInt(Runtime& runtime, Word n) {
  RefuseNegative(n, "the argument of isqrt");
  return Apply(runtime, mpz_sqrt, Mpz(n).get());
}

Word Comb(Runtime& runtime, Word n, Word k) {
  for (const Word operand : {n, k}) RefuseNegative(operand, "an argument of comb");
  if (IntLess(n, k)) return 0;
  const int64_t fewer = std::min(Saturate(k), Saturate(Subtract(runtime, n, k)));
  if (fewer == 0) return Small(1);
  const auto count = static_cast<double>(fewer);
  CheckBits(count * std::max(1.0, Log2(n) - std::log2(count)));
  if (IsImmediate(n)) return Apply(runtime, mpz_bin_uiui, SmallValue(n), fewer);
  return Apply(runtime, mpz_bin_ui, Mpz(n).get(), fewer);
}

Word Factorial(Runtime& runtime, Word n) {
  RefuseNegative(n, "the argument of factorial");
  const auto count = static_cast<double>(Saturate(n));
  CheckBits(count * (std::log2(count + 1) - 2));
  return Apply(runtime, mpz_fac_ui, SmallValue(n));
}

Word IsPrime(Runtime& runtime, Word n) {
  if (IsNegative(n)) return Bool(false);
  if (IsImmediate(n)) return Bool(zermelo::IsPrime(SmallValue(n)));
  CheckModularOperand(n, "is_prime");
  Runtime::BigNumbers& big = BigNumbersOf(runtime);
  if (!big.primes) big.primes.emplace(runtime.budget);
  mpz_set(big.scratch.get_mpz_t(), Mpz(n).get());
  return Bool(big.primes->IsPrime(big.scratch));
}

}  // namespace zermelo::rules
