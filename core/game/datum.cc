#include "core/game/datum.h"

#include <utility>

#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"

namespace zermelo {
namespace {

std::string QuoteAsPython(const std::string& text) {
  const bool prefers_double =
      text.find('\'') != std::string::npos && text.find('"') == std::string::npos;
  const std::string quote = prefers_double ? "\"" : "'";
  return quote +
         absl::StrReplaceAll(
             text,
             {{"\\", "\\\\"}, {"\n", "\\n"}, {"\r", "\\r"}, {"\t", "\\t"}, {quote, "\\" + quote}}) +
         quote;
}

}  // namespace

Datum Datum::Int(Integer number) { return {.kind = Kind::kInt, .number = std::move(number)}; }

Datum Datum::Bool(bool truth) { return {.kind = Kind::kBool, .number = truth ? 1 : 0}; }

Datum Datum::Text(std::string text) { return {.kind = Kind::kText, .text = std::move(text)}; }

Datum Datum::Collection(Kind kind, std::vector<Datum> items) {
  return {.kind = kind, .items = std::move(items)};
}

std::string Datum::ToString() const {
  if (kind == Kind::kInt) return number.ToString();
  if (kind == Kind::kBool) return number == 0 ? "False" : "True";
  if (kind == Kind::kText || kind == Kind::kOutcome) return text;
  const std::string inside = absl::StrJoin(
      items, ", ", [](std::string* out, const Datum& item) { *out += item.ToLiteral(); });
  if (kind == Kind::kList) return "[" + inside + "]";
  if (kind == Kind::kTuple) return "(" + inside + (items.size() == 1 ? ",)" : ")");
  return items.empty() ? "set()" : "{" + inside + "}";
}

std::string Datum::ToLiteral() const {
  return kind == Kind::kText ? QuoteAsPython(text) : ToString();
}

}  // namespace zermelo
