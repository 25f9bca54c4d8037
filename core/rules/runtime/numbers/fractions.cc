#include "core/rules/runtime/numbers/fractions.h"

#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "core/base/budget.h"
#include "core/rules/runtime/numbers/integers.h"
#include "core/rules/runtime/numbers/numbers.h"
#include "core/rules/runtime/objects.h"
#include "core/rules/runtime/text/characters.h"
#include "core/rules/runtime/text/strings.h"

namespace zermelo::rules {
namespace {

// Lends a rational to GMP, to be read.
class Mpq {
 public:
  explicit Mpq(Word rational) : above_(Numerator(rational)), below_(Denominator(rational)) {}

  mpq_srcptr get() const { return &view_; }

 private:
  Mpz above_;
  Mpz below_;
  __mpq_struct view_ = {*above_.get(), *below_.get()};
};

Word PowerOfRationals(Runtime& runtime, Word base, Word exponent) {
  if (Denominator(exponent) != Small(1)) {
    return OperateOnNumbers(runtime, Operator::kPower, NewFloat(runtime, ToDouble(base)), exponent);
  }
  Word count = Numerator(exponent);
  if (IsNegative(count)) {
    base = OperateOnRationals(runtime, Operator::kTrueDivide, Small(1), base);
    count = Subtract(runtime, Small(0), count);
  }
  const Word above = Power(runtime, Numerator(base), count);
  if (!IsFraction(base)) return above;
  return NewRecord(runtime, Class::kFraction, {above, Power(runtime, Denominator(base), count)});
}

// The Fraction 10 ** exponent.
Word DecimalScale(Runtime& runtime, Word exponent) {
  return PowerOfRationals(runtime, AsFraction(runtime, Small(10)), exponent);
}

// Leaves out each underscore that stands between two digits.
std::string TakeSpacedDigits(TextScanner& scanner) {
  std::string digits;
  while (const char digit = scanner.TakeOneOf("0123456789")) {
    digits += digit;
    if (scanner.rest().size() > 1 && IsDigitCode(scanner.rest()[1])) scanner.TakeOneOf("_");
  }
  return digits;
}

}  // namespace

Word NewFraction(Runtime& runtime, const mpq_class& number) {
  return NewRecord(runtime, Class::kFraction,
                   {FromMpz(runtime.heap, number.get_num_mpz_t()),
                    FromMpz(runtime.heap, number.get_den_mpz_t())});
}

Word AsFraction(Runtime& runtime, Word rational) {
  if (IsFraction(rational)) return rational;
  return NewRecord(runtime, Class::kFraction, {rational, Small(1)});
}

Word OperateOnRationals(Runtime& runtime, Operator operation, Word a, Word b) {
  if (operation >= Operator::kAnd && operation <= Operator::kShiftRight) return kUnset;
  if (operation == Operator::kPower) return PowerOfRationals(runtime, a, b);
  runtime.budget.Poll();
  const Mpq x(a);
  const Mpq y(b);
  mpq_class& result = BigNumbersOf(runtime).ratio;
  mpq_ptr out = result.get_mpq_t();
  if (operation == Operator::kAdd) {
    mpq_add(out, x.get(), y.get());
  } else if (operation == Operator::kSubtract) {
    mpq_sub(out, x.get(), y.get());
  } else if (operation == Operator::kMultiply) {
    mpq_mul(out, x.get(), y.get());
  } else {
    if (Numerator(b) == 0) FailZeroDivisor();
    mpq_div(out, x.get(), y.get());
  }
  if (operation == Operator::kDivide) {
    mpz_fdiv_q(mpq_numref(out), mpq_numref(out), mpq_denref(out));
    return FromMpz(runtime.heap, mpq_numref(out));
  }
  if (operation == Operator::kModulo) {
    mpz_fdiv_r(mpq_numref(out), mpq_numref(out), mpq_denref(out));
    mpq_mul(out, out, y.get());
  }
  return NewFraction(runtime, result);
}

std::optional<int> CompareFraction(Word a, Word b) {
  if (!IsFloat(b)) return mpq_cmp(Mpq(a).get(), Mpq(b).get());
  if (!std::isfinite(FloatValue(b))) return CompareNumbers(Small(0), b);
  return mpq_cmp(Mpq(a).get(), mpq_class(FloatValue(b)).get_mpq_t());
}

// A small float stands in for it, with the same sign and parity, and on the same side of a half.
Word RoundFraction(Runtime& runtime, Word fraction, double (*round)(double)) {
  const Word below = Divide(runtime, Numerator(fraction), Denominator(fraction));
  const Word rest = Modulo(runtime, Numerator(fraction), Denominator(fraction));
  if (rest == 0) return below;
  const Word gap = Subtract(runtime, Denominator(fraction), rest);
  const double start =
      (BitAnd(runtime, below, Small(1)) == 0 ? 0 : 1) - (IsNegative(below) ? 2 : 0);
  const double part = 0.5 + (IntLess(gap, rest) ? 0.25 : 0) - (IntLess(rest, gap) ? 0.25 : 0);
  return Add(runtime, below, Small(round(start + part) > start ? 1 : 0));
}

Word RoundFractionToPlaces(Runtime& runtime, Word fraction, int64_t places) {
  const Word scale = DecimalScale(runtime, FromInteger(runtime.heap, places));
  const Word scaled = OperateOnRationals(runtime, Operator::kMultiply, fraction, scale);
  return OperateOnRationals(runtime, Operator::kTrueDivide,
                            RoundFraction(runtime, scaled, std::nearbyint), scale);
}

// The answer is the last convergent of the continued fraction that fits, or else the last that fits
// of the steps from the convergent before that one towards the next.
Word LimitDenominator(Runtime& runtime, Word fraction, Word most) {
  if (IntLess(most, Small(1))) {
    throw Fault::Raised("ValueError", "max_denominator must be at least 1");
  }
  if (!IntLess(most, Denominator(fraction))) return fraction;
  const mpz_class limit(Mpz(most).get());
  const mpq_class exact(Mpq(fraction).get());
  mpz_class dividend = exact.get_num();
  mpz_class divisor = exact.get_den();
  mpq_class before = 0;
  mpq_class last(1, 0);
  const auto step = [&](const mpz_class& times) {
    return mpq_class(before.get_num() + times * last.get_num(),
                     before.get_den() + times * last.get_den());
  };
  for (mpz_class term;; std::swap(dividend, divisor)) {
    runtime.budget.Poll();
    mpz_fdiv_qr(term.get_mpz_t(), dividend.get_mpz_t(), dividend.get_mpz_t(), divisor.get_mpz_t());
    mpq_class next = step(term);
    if (next.get_den() > limit) break;
    before.swap(last);
    last.swap(next);
  }
  const mpq_class other = step((limit - before.get_den()) / last.get_den());
  return NewFraction(runtime, abs(other - exact) < abs(last - exact) ? other : last);
}

std::string FractionText(Word fraction, bool as_repr) {
  std::string above = ToInteger(Numerator(fraction)).ToString();
  const std::string below = ToInteger(Denominator(fraction)).ToString();
  if (as_repr) return fmt::format("Fraction({}, {})", above, below);
  return below == "1" ? above : above + "/" + below;
}

Word ParseFraction(Runtime& runtime, Word text) {
  const auto fail = [&] {
    throw Fault::Raised("ValueError",
                        fmt::format("{} is not a fraction; write one such as 3/4 or 0.75",
                                    QuoteForMessage(ItemsOf(text))));
  };
  const auto number = [&](char sign, const std::string& digits) {
    if (digits.empty()) fail();
    return ParseInt(runtime, FromUtf8(runtime.heap, (sign == '-' ? "-" : "") + digits), Small(10));
  };
  TextScanner scanner(WithoutOuterSpaces(ItemsOf(text)));
  const char sign = scanner.TakeOneOf("+-");
  const std::string whole = TakeSpacedDigits(scanner);
  const char mark = scanner.TakeOneOf("/.");
  const std::string rest = mark == 0 ? "" : TakeSpacedDigits(scanner);
  Word exponent = 0;
  if (mark != '/' && scanner.TakeOneOf("eE") != 0) {
    const char exponent_sign = scanner.TakeOneOf("+-");
    exponent = number(exponent_sign, TakeSpacedDigits(scanner));
  }
  if (!scanner.at_end()) fail();
  const Word above = number(sign, mark == '/' ? whole : whole + rest);
  const Word below =
      mark == '/' ? number(0, rest)
                  : DecimalScale(runtime, Subtract(runtime, Small(std::ssize(rest)), exponent));
  return OperateOnRationals(runtime, Operator::kTrueDivide, above, below);
}

}  // namespace zermelo::rules
