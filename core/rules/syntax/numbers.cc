// The parser's numbers, and the ways of writing one that Python would read as something else.

#include <fmt/core.h>
#include <gmpxx.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "core/base/text.h"
#include "core/rules/limits.h"
#include "core/rules/syntax/parser.h"

namespace zermelo::rules {
namespace {

int BaseOf(std::string_view literal) {
  if (literal.starts_with("0x")) return 16;
  if (literal.starts_with("0o")) return 8;
  return literal.starts_with("0b") ? 2 : 10;
}

[[noreturn]] void FailNotANumber(const Place& place, std::string_view literal) {
  place.Fail(fmt::format("{} is not a number; write * to multiply", Quote(literal)));
}

bool IsImaginary(std::string_view literal) {
  return literal.find_first_not_of("0123456789_.e+-") == literal.size() - 1 &&
         literal.ends_with('j');
}

// `literal` is in lower case, and begins as a number with a point or an exponent.
Node FloatOf(const Place& place, std::string literal) {
  const auto is_digit = [&](size_t at) { return absl::ascii_isdigit(literal[at]); };
  for (size_t at = 1; at < literal.size(); ++at) {
    if (literal[at] == '_' && !(is_digit(at - 1) && is_digit(at + 1))) {
      FailNotANumber(place, literal);
    }
  }
  const std::string written = literal;
  std::erase(literal, '_');
  double value = 0;
  if (!absl::SimpleAtod(literal, &value)) FailNotANumber(place, written);
  return Make(Syntax::kFloat, place, literal);
}

// 2j is complex(0, 2.0).
Node ImaginaryOf(const Place& place, const std::string& literal) {
  return Make(Syntax::kCall, place, "", Make(Syntax::kHidden, place, "complex"),
              Make(Syntax::kInt, place, "0"),
              FloatOf(place, literal.substr(0, literal.size() - 1)));
}

void CheckBits(const Place& place, size_t bits) {
  if (bits <= kMostIntegerBits) return;
  place.Fail(fmt::format("this number is past the limit of {} bits", kMostIntegerBits),
             Reason::kLimitPassed);
}

bool IsDecimalAboveOne(const Token& token) {
  if (token.kind == Token::Kind::kDecimal) return true;
  return token.kind == Token::Kind::kNumber && token.text[0] != '0' && token.text != "1";
}

bool Touch(const Token& left, const Token& right) {
  return left.offset + left.text.size() == right.offset;
}

}  // namespace

Node Parser::Number() {
  const Place place = Here();
  const std::string literal = absl::AsciiStrToLower(std::string(Take().text));
  if (IsImaginary(literal)) return ImaginaryOf(place, literal);
  const int base = BaseOf(literal);
  std::string digits = literal.substr(base == 10 ? 0 : 2);
  std::erase(digits, '_');
  mpz_class number;
  if (literal.ends_with('_') || literal.find("__") != std::string::npos ||
      number.set_str(digits, base) != 0) {
    FailNotANumber(place, literal);
  }
  // Python takes 000 for zero, and so [1,000] for two numbers.
  const bool follows_comma = next_ > 1 && tokens_[next_ - 2].text == ",";
  if (base == 10 && literal[0] == '0' && (number != 0 || (follows_comma && literal == "000"))) {
    FailLeadingZero(next_ - 1);
  }
  CheckBits(place, mpz_sizeinbase(number.get_mpz_t(), 2));
  return Make(Syntax::kInt, place, number.get_str(16));
}

void Parser::FailLeadingZero(size_t token) const {
  // Whether the token and the comma before it go on from a number.
  const auto is_group = [&](size_t at) {
    return at >= 2 && at < tokens_.size() && tokens_[at].kind == Token::Kind::kNumber &&
           tokens_[at].text.size() == 3 && tokens_[at - 1].text == "," &&
           tokens_[at - 2].kind == Token::Kind::kNumber;
  };
  if (!is_group(token)) {
    source_.Fail(tokens_[token].offset,
                 "a number cannot start with 0; drop the zero, or write 0o for octal");
  }
  std::string joined(tokens_[token - 2].text);
  for (size_t at = token; is_group(at); at += 2) joined += tokens_[at].text;
  source_.Fail(tokens_[token].offset,
               fmt::format("{} cannot stand alone, and a number cannot have commas; write {}",
                           tokens_[token].text, joined));
}

// Such as 1e6 or 0.5, which is a float in a file. On the command line it is exact if it can be: an
// int, or else a count of millionths.
Node Parser::Decimal() {
  constexpr int kMostPlaces = 6;
  const Place place = Here();
  const std::string literal = absl::AsciiStrToLower(std::string(Take().text));
  if (IsImaginary(literal)) return ImaginaryOf(place, literal);
  if (!source_.is_command_line()) return FloatOf(place, literal);
  const std::pair<std::string, std::string> halves =
      absl::StrSplit(literal, absl::MaxSplits('e', 1));
  const auto [whole, fraction] =
      std::pair<std::string, std::string>(absl::StrSplit(halves.first, absl::MaxSplits('.', 1)));
  const bool has_exponent = halves.first != literal;
  std::string digits = whole + fraction;
  std::erase(digits, '_');
  int exponent = 0;
  mpz_class number;
  if (number.set_str(digits, 10) != 0 ||
      (has_exponent && !absl::SimpleAtoi(halves.second, &exponent))) {
    FailNotANumber(place, literal);
  }
  if (!has_exponent && fraction == "000") {
    place.Fail(
        fmt::format("{} may mean {} or {}; write the one that is meant", literal, whole, digits));
  }
  const int64_t shift =
      exponent - (std::ssize(fraction) - std::ranges::count(fraction, '_')) + kMostPlaces;
  CheckBits(place, 3 * std::abs(shift));
  mpz_class scale;
  mpz_ui_pow_ui(scale.get_mpz_t(), 10, std::abs(shift));
  if (shift < 0 && number % scale != 0) return FloatOf(place, literal);
  const mpz_class millionths = shift < 0 ? mpz_class(number / scale) : mpz_class(number * scale);
  CheckBits(place, mpz_sizeinbase(millionths.get_mpz_t(), 2));
  if (millionths % 1'000'000 != 0) return Make(Syntax::kDecimal, place, millionths.get_str(16));
  return Make(Syntax::kInt, place, mpz_class(millionths / 1'000'000).get_str(16));
}

// A decimal number above 1 before a caret is taken for a base, unless it plainly belongs to another
// operator, as in `x % 4 ^ y`. One after it is taken for an exponent, but for a spaced `x ^ 3` in a
// file, where that is the usual way to flip bits.
void Parser::RefuseCaretAsPower(size_t caret) const {
  const Token& sign = tokens_[caret];
  const Token& before = tokens_[caret - 1];
  const std::string_view earlier = caret >= 2 ? tokens_[caret - 2].text : "";
  const bool is_bound =
      !Touch(before, sign) && (earlier == "%" || earlier == "&" || earlier == "//" ||
                               earlier == "<<" || earlier == ">>" || earlier == "**");
  const bool is_bracketed = Peek(1).text == "(" && Peek(3).text == ")";
  const Token& after = Peek(is_bracketed ? 2 : 1);
  const bool has_base = IsDecimalAboveOne(before) && !is_bound;
  const bool has_exponent =
      IsDecimalAboveOne(after) &&
      (source_.is_command_line() || (Touch(before, sign) && Touch(sign, Peek(1))));
  if (!has_base && !has_exponent) return;
  source_.Fail(
      sign.offset,
      "'^' is exclusive or, not a power; write ** for a power, or for exclusive or give the "
      "number in binary, as in x ^ 0b10");
}

}  // namespace zermelo::rules
