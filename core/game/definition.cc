#include "core/game/definition.h"

#include <fmt/core.h>

namespace zermelo {

std::string DatumType::ToString() const {
  if (lists > 0) return fmt::format("list[{}]", DatumType{leaf, lists - 1}.ToString());
  if (leaf == Datum::Kind::kBool) return "bool";
  if (leaf == Datum::Kind::kText) return "str";
  if (leaf == Datum::Kind::kOutcome) return "outcome";
  if (leaf == Datum::Kind::kMillionths) return "decimal";
  if (leaf == Datum::Kind::kTuple) return "tuple";
  return leaf == Datum::Kind::kSet ? "set[int]" : "int";
}

std::string ShowFields(std::span<const Variable> fields, std::span<const Datum> values) {
  std::string text;
  for (size_t i = 0; i < fields.size(); ++i) {
    text += fmt::format("{}{}={}", i == 0 ? "" : " ", fields[i].name, values[i].ToString());
  }
  return text;
}

}  // namespace zermelo
