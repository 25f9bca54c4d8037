#include "core/rules/runtime/text/float_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

#include "absl/strings/numbers.h"
#include "core/rules/runtime/text/characters.h"
#include "core/rules/syntax/source.h"

namespace zermelo::rules {
namespace {

// With no precision, it has the fewest digits that are read back as the same number.
std::string DoubleToChars(double number, std::chars_format form, std::optional<size_t> precision) {
  constexpr size_t kMostOtherCharacters = 320;
  std::string text(precision.value_or(0) + kMostOtherCharacters, '\0');
  char* const end = text.data() + text.size();
  const std::to_chars_result written =
      precision ? std::to_chars(text.data(), end, number, form, static_cast<int>(*precision))
                : std::to_chars(text.data(), end, number, form);
  text.resize(written.ptr - text.data());
  return text;
}

// Moves the point of "d.ddde+xx" to its true place, if the exponent is from -4 to below `end`. A
// whole number gets a point and no digit after it.
std::string WithoutSmallExponent(std::string text, int end) {
  const auto mark = static_cast<size_t>(std::ranges::find(text, 'e') - text.begin());
  const int exponent = std::stoi(text.substr(mark + 1));
  if (exponent < -4 || exponent >= end) return text;
  text.resize(mark);
  std::erase(text, '.');
  if (exponent < 0) return "0." + std::string(-exponent - 1, '0') + text;
  const size_t whole_digits = exponent + 1;
  text.resize(std::max(text.size(), whole_digits), '0');
  return text.insert(whole_digits, ".");
}

// The form whose precision counts significant digits.
std::string GeneralFloatDigits(double size, bool has_type, std::optional<size_t> precision,
                               bool keeps_point) {
  constexpr int kFirstReprExponent = 16;
  int end = kFirstReprExponent;
  if (precision) {
    precision = std::max<size_t>(*precision, 1) - 1;
    end = static_cast<int>(*precision) + (has_type ? 1 : 0);
  }
  std::string text = DoubleToChars(size, std::chars_format::scientific, precision);
  if (!keeps_point) {
    const size_t mark = text.find('e');
    const size_t last = text.find_last_not_of("0.", mark - 1);
    const size_t kept = last == std::string::npos ? 1 : last + 1;
    text.erase(kept, mark - kept);
  }
  text = WithoutSmallExponent(std::move(text), end);
  if (text.ends_with('.') && !has_type) text += '0';
  if (text.ends_with('.')) text.pop_back();
  return text;
}

}  // namespace

std::string FloatDigits(double number, char type, std::optional<size_t> precision,
                        bool keeps_point) {
  if (!std::isfinite(number)) return std::isnan(number) ? "nan" : "inf";
  if (type != 0 && !precision) precision = 6;
  const double size = std::abs(number);
  const auto form = type == 'f' ? std::chars_format::fixed : std::chars_format::scientific;
  std::string text = type == 'e' || type == 'f'
                         ? DoubleToChars(size, form, precision)
                         : GeneralFloatDigits(size, type != 0, precision, keeps_point);
  if (keeps_point && text.find('.') == std::string::npos) {
    text.insert(std::min(text.find('e'), text.size()), ".");
  }
  return text;
}

double ParseFloat(TextSpan text) {
  const TextSpan bare = WithoutOuterSpaces(text);
  std::string spelling;
  for (size_t i = 0; i < bare.size(); ++i) {
    const bool is_spacer = bare[i] == Small('_') && i > 0 && i + 1 < bare.size() &&
                           IsDigitCode(bare[i - 1]) && IsDigitCode(bare[i + 1]);
    if (!is_spacer) spelling += IsAsciiCode(bare[i]) ? static_cast<char>(bare[i] / 2) : '?';
  }
  // Abseil would also read "0x1p3" and "nan(1)".
  double number = 0;
  if (spelling.find_first_of("xX(") == std::string::npos && absl::SimpleAtod(spelling, &number)) {
    return number;
  }
  throw Fault::Raised("ValueError", fmt::format("{} is not a number", QuoteForMessage(text)));
}

}  // namespace zermelo::rules
