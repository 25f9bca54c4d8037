#include "core/rules/runtime/library/math_functions.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <numbers>
#include <string>

#include "core/rules/runtime/containers/iteration.h"
#include "core/rules/runtime/numbers/integers.h"
#include "core/rules/runtime/numbers/number_conversion.h"
#include "core/rules/runtime/numbers/numbers.h"
#include "core/rules/runtime/text/repr.h"

namespace zermelo::rules {
namespace {

Word MathNumber(Runtime& runtime, Word value) {
  return ExpectNumber(runtime, value, "the argument of a math function");
}

double MathDouble(Runtime& runtime, Word value) { return ToDouble(MathNumber(runtime, value)); }

[[noreturn]] void FailMathResult(Runtime& runtime, std::initializer_list<double> arguments) {
  std::string given;
  for (const double argument : arguments) {
    given += (given.empty() ? "" : " and ") + Write(runtime, NewFloat(runtime, argument), true);
  }
  throw Fault(fmt::format("this math function is undefined, or too large, for {}", given));
}

// As in Python, only nan may lead to nan, and only an infinity to an infinity.
Word CheckedMathResult(Runtime& runtime, double result, std::initializer_list<double> arguments) {
  const auto explains = [&](double x) {
    return std::isnan(result) ? std::isnan(x) : std::isinf(x);
  };
  if (!std::isfinite(result) && std::ranges::none_of(arguments, explains)) {
    FailMathResult(runtime, arguments);
  }
  return NewFloat(runtime, result);
}

template <double (*kFunction)(double)>
Word MathOfOne(Runtime& runtime, Builtin::Arguments in) {
  const double x = MathDouble(runtime, in[0]);
  return CheckedMathResult(runtime, kFunction(x), {x});
}

template <double (*kFunction)(double, double)>
Word MathOfTwo(Runtime& runtime, Builtin::Arguments in) {
  const double x = MathDouble(runtime, in[0]);
  const double y = MathDouble(runtime, in[1]);
  return CheckedMathResult(runtime, kFunction(x, y), {x, y});
}

template <double (*kRound)(double)>
Word MathRounded(Runtime& runtime, Builtin::Arguments in) {
  const Word number = MathNumber(runtime, in[0]);
  if (IsFraction(number)) return RoundFraction(runtime, number, kRound);
  return IsFloat(number) ? TruncateToInt(runtime, kRound(FloatValue(number))) : number;
}

// The classes are those of std::fpclassify.
template <int... kClasses>
Word MathIsInClass(Runtime& runtime, Builtin::Arguments in) {
  const int found = std::fpclassify(MathDouble(runtime, in[0]));
  return Bool(((found == kClasses) || ...));
}

Word MathRadians(Runtime& runtime, Builtin::Arguments in) {
  return NewFloat(runtime, MathDouble(runtime, in[0]) * (std::numbers::pi / 180));
}

Word MathDegrees(Runtime& runtime, Builtin::Arguments in) {
  return NewFloat(runtime, MathDouble(runtime, in[0]) * (180 / std::numbers::pi));
}

// An int that is too large for a float is split into a fraction and a power of two.
double LogarithmOf(Runtime& runtime, double (*logarithm)(double), Word value) {
  const Word number = MathNumber(runtime, value);
  if (CompareNumbers(number, Small(0)).value_or(1) <= 0) {
    throw Fault::Raised("ValueError", "a logarithm needs a number above zero");
  }
  if (!Is(number, Object::Kind::kBigInt)) return logarithm(ToDouble(number));
  const int64_t bits = BitLength(number);
  const Word scale = ShiftLeft(runtime, Small(1), Small(bits - 1));
  const double fraction =
      FloatValue(OperateOnNumbers(runtime, Operator::kTrueDivide, number, scale)) / 2;
  const double whole = std::ldexp(fraction, static_cast<int>(bits));
  if (std::isfinite(whole)) return logarithm(whole);
  return logarithm(fraction) + logarithm(2) * static_cast<double>(bits);
}

template <double (*kLogarithm)(double)>
Word MathFixedLog(Runtime& runtime, Builtin::Arguments in) {
  return NewFloat(runtime, LogarithmOf(runtime, kLogarithm, in[0]));
}

Word MathLog(Runtime& runtime, Builtin::Arguments in) {
  const Word natural = MathFixedLog<std::log>(runtime, in);
  if (in[1] == kUnset) return natural;
  return OperateOnNumbers(runtime, Operator::kTrueDivide, natural,
                          MathFixedLog<std::log>(runtime, in.subspan(1)));
}

// A new list of floats.
std::span<Word> MathCoordinates(Runtime& runtime, Word iterable) {
  const std::span<Word> items = ListOfItems(runtime, iterable).span();
  for (Word& item : items) item = NewFloat(runtime, MathDouble(runtime, item));
  return items;
}

// The squares are scaled by a power of two, and their sum is kept with its rounding error. One step
// of Newton's method then takes that error into the root.
double LengthOfVector(std::span<const Word> coordinates) {
  double largest = 0;
  for (const Word x : coordinates) largest = std::fmax(largest, std::abs(FloatValue(x)));
  if (std::isinf(largest)) return largest;
  const int exponent = largest == 0 ? 0 : std::ilogb(largest);
  double sum = 0;
  double error = 0;
  for (const Word coordinate : coordinates) {
    const double x = std::ldexp(FloatValue(coordinate), -exponent);
    const double square = x * x;
    const double next = sum + square;
    error += std::fma(x, x, -square) + ((std::max(sum, square) - next) + std::min(sum, square));
    sum = next;
  }
  if (sum == 0) return 0;
  const double root = std::sqrt(sum);
  return std::ldexp(root + (std::fma(-root, root, sum) + error) / (2 * root), exponent);
}

Word MathHypot(Runtime& runtime, Builtin::Arguments in) {
  return NewFloat(runtime, LengthOfVector(MathCoordinates(runtime, in[0])));
}

Word MathDist(Runtime& runtime, Builtin::Arguments in) {
  const std::span<Word> p = MathCoordinates(runtime, in[0]);
  const std::span<Word> q = MathCoordinates(runtime, in[1]);
  if (p.size() != q.size()) throw Fault("the points of dist must have the same length");
  for (size_t i = 0; i < p.size(); ++i)
    p[i] = NewFloat(runtime, FloatValue(p[i]) - FloatValue(q[i]));
  return NewFloat(runtime, LengthOfVector(p));
}

// The finite items are added up as exact fractions.
Word MathFsum(Runtime& runtime, Builtin::Arguments in) {
  mpq_class sum;
  double infinities = 0;
  bool has_nan = false;
  ForEachItem(runtime, in[0], [&](Word item) {
    runtime.budget.Poll();
    const double x = MathDouble(runtime, item);
    if (std::isfinite(x)) sum += mpq_class(x);
    if (std::isinf(x)) infinities += x;
    has_nan = has_nan || std::isnan(x);
  });
  if (std::isnan(infinities)) throw Fault("fsum is given both inf and -inf");
  if (has_nan || infinities != 0) return NewFloat(runtime, has_nan ? std::nan("") : infinities);
  return OperateOnNumbers(runtime, Operator::kTrueDivide,
                          FromMpz(runtime.heap, sum.get_num_mpz_t()),
                          FromMpz(runtime.heap, sum.get_den_mpz_t()));
}

Word MathIsClose(Runtime& runtime, Builtin::Arguments in) {
  const double a = MathDouble(runtime, in[0]);
  const double b = MathDouble(runtime, in[1]);
  const double relative = in[2] == kUnset ? 1e-9 : MathDouble(runtime, in[2]);
  const double absolute = in[3] == kUnset ? 0 : MathDouble(runtime, in[3]);
  if (relative < 0 || absolute < 0) throw Fault("a tolerance of isclose cannot be negative");
  if (a == b || std::isinf(a) || std::isinf(b)) return Bool(a == b);
  const double gap = std::abs(a - b);
  return Bool(gap <= relative * std::max(std::abs(a), std::abs(b)) || gap <= absolute);
}

Word MathPerm(Runtime& runtime, Builtin::Arguments in) {
  const Word n = ExpectIndex(runtime, in[0], "an argument of perm");
  const Word k =
      in[1] == kUnset || in[1] == kNone ? n : ExpectIndex(runtime, in[1], "an argument of perm");
  if (IsNegative(n) || IsNegative(k)) throw Fault("an argument of perm cannot be negative");
  if (IntLess(n, k)) return 0;
  return Multiply(runtime, Comb(runtime, n, k), Factorial(runtime, k));
}

constexpr auto kMathFunctions = std::to_array<Builtin>({
    {"_math_sqrt", "x", MathOfOne<std::sqrt>},
    {"_math_cbrt", "x", MathOfOne<std::cbrt>},
    {"_math_exp", "x", MathOfOne<std::exp>},
    {"_math_fabs", "x", MathOfOne<std::fabs>},
    {"_math_sin", "x", MathOfOne<std::sin>},
    {"_math_cos", "x", MathOfOne<std::cos>},
    {"_math_tan", "x", MathOfOne<std::tan>},
    {"_math_atan", "x", MathOfOne<std::atan>},
    {"_math_atan2", "y, x", MathOfTwo<std::atan2>},
    {"_math_pow", "x, y", MathOfTwo<std::pow>},
    {"_math_copysign", "x, y", MathOfTwo<std::copysign>},
    {"_math_fmod", "x, y", MathOfTwo<std::fmod>},
    {"_math_floor", "x", MathRounded<std::floor>, Kind::kInt},
    {"_math_ceil", "x", MathRounded<std::ceil>, Kind::kInt},
    {"_math_trunc", "x", MathRounded<std::trunc>, Kind::kInt},
    {"_math_isinf", "x", MathIsInClass<FP_INFINITE>, Kind::kBool},
    {"_math_isnan", "x", MathIsInClass<FP_NAN>, Kind::kBool},
    {"_math_isfinite", "x", MathIsInClass<FP_NORMAL, FP_SUBNORMAL, FP_ZERO>, Kind::kBool},
    {"_math_isclose", "a, b, rel_tol?, abs_tol?", MathIsClose, Kind::kBool},
    {"_math_radians", "x", MathRadians},
    {"_math_degrees", "x", MathDegrees},
    {"_math_log", "x, base?", MathLog},
    {"_math_log2", "x", MathFixedLog<std::log2>},
    {"_math_log10", "x", MathFixedLog<std::log10>},
    {"_math_hypot", "*coordinates", MathHypot},
    {"_math_dist", "p, q", MathDist},
    {"_math_fsum", "iterable", MathFsum},
    {"_math_perm", "n, k?", MathPerm, Kind::kInt},
});

}  // namespace

std::span<const Builtin> MathFunctions() { return kMathFunctions; }

}  // namespace zermelo::rules
