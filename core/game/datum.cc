#include "core/game/datum.h"

#include <fmt/core.h>

#include <utility>

namespace zermelo {
namespace {

// Of the first 256 characters, those that Python does not print.
bool IsInvisible(unsigned code) {
  return code < 0x20 || (code >= 0x7f && code <= 0xa0) || code == 0xad;
}

std::string QuoteAsPython(const std::string& text) {
  const bool prefers_double =
      text.find('\'') != std::string::npos && text.find('"') == std::string::npos;
  const char quote = prefers_double ? '"' : '\'';
  std::string quoted(1, quote);
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    const unsigned byte = static_cast<unsigned char>(c);
    const unsigned next = static_cast<unsigned char>(text[i + 1]);
    if (c == quote || c == '\\') {
      quoted += {'\\', c};
    } else if (const size_t named = std::string_view("\n\r\t").find(c);
               named != std::string::npos) {
      quoted += {'\\', "nrt"[named]};
    } else if (byte < 0x80 && IsInvisible(byte)) {
      quoted += fmt::format("\\x{:02x}", byte);
    } else if (byte == 0xc2 && next >= 0x80 && IsInvisible(next)) {  // UTF-8 for `next`.
      quoted += fmt::format("\\x{:02x}", next);
      ++i;
    } else {
      quoted += c;
    }
  }
  return quoted + quote;
}

std::string JoinItems(const Datum& value) {
  const size_t unnamed = value.items.size() - value.names.size();
  std::string text;
  for (size_t i = 0; i < value.items.size(); ++i) {
    if (i > 0) text += value.kind == Datum::Kind::kDict && i % 2 == 1 ? ": " : ", ";
    if (i >= unnamed) text += value.names[i - unnamed] + "=";
    text += value.items[i].ToLiteral();
  }
  return text;
}

}  // namespace

Datum Datum::Int(Integer number) { return {.kind = Kind::kInt, .number = std::move(number)}; }

Datum Datum::Bool(bool truth) { return {.kind = Kind::kBool, .number = truth ? 1 : 0}; }

Datum Datum::Text(std::string text) { return {.kind = Kind::kText, .text = std::move(text)}; }

Datum Datum::Fraction(const mpq_class& value) {
  return {.kind = Kind::kObject,
          .text = "Fraction",
          .items = {Int(Integer(value.get_num())), Int(Integer(value.get_den()))},
          .form = Form::kCall};
}

std::optional<mpq_class> Datum::AsFraction() const {
  if (kind != Kind::kObject || text != "Fraction" || form != Form::kCall || items.size() != 2)
    return std::nullopt;
  return mpq_class(items[0].number.ToMpz(), items[1].number.ToMpz());
}

std::string Datum::ToResult() const {
  const std::optional<mpq_class> fraction = AsFraction();
  return fraction ? fraction->get_str() : ToString();
}

Datum Datum::Name(std::string name) { return {.kind = Kind::kObject, .text = std::move(name)}; }

Datum Datum::Collection(Kind kind, std::vector<Datum> items) {
  return {.kind = kind, .items = std::move(items)};
}

std::string Datum::ToString() const {
  if (kind == Kind::kInt) return number.ToString();
  if (kind == Kind::kMillionths) {
    std::string digits = fmt::format("{:0>7}", (number < 0 ? -number : number).ToString());
    return (number < 0 ? "-" : "") + digits.insert(digits.size() - 6, ".");
  }
  if (kind == Kind::kBool) return number == 0 ? "False" : "True";
  if (kind == Kind::kNone) return "None";
  if (kind == Kind::kText || kind == Kind::kOutcome || kind == Kind::kFloat) return text;
  const std::string inside = JoinItems(*this);
  if (kind == Kind::kObject) return form == Form::kName ? text : text + "(" + inside + ")";
  if (kind == Kind::kDict) return "{" + inside + "}";
  if (kind == Kind::kFrozenSet)
    return items.empty() ? "frozenset()" : "frozenset({" + inside + "})";
  if (kind == Kind::kList) return "[" + inside + "]";
  if (kind == Kind::kTuple) return "(" + inside + (items.size() == 1 ? ",)" : ")");
  return items.empty() ? "set()" : "{" + inside + "}";
}

std::string Datum::ToLiteral() const {
  return kind == Kind::kText ? QuoteAsPython(text) : ToString();
}

}  // namespace zermelo
