#include "core/game/definition.h"

#include <fmt/core.h>
#include "core/base/bytes.h"

namespace zermelo {

std::string DatumType::ToString() const {
  switch (kind) {
    case Datum::Kind::kList:
      return fmt::format("list[{}]", items[0].ToString());
    case Datum::Kind::kSet:
      return fmt::format("set[{}]", items[0].ToString());
    case Datum::Kind::kTuple:
      return "tuple";
    case Datum::Kind::kBool:
      return "bool";
    case Datum::Kind::kText:
      return "str";
    case Datum::Kind::kOutcome:
      return "outcome";
    case Datum::Kind::kMillionths:
      return "decimal";
    case Datum::Kind::kAny:
      return "any value";
    default:
      return "int";
  }
}

std::string Definition::Digest() const { return Sha256("built in: " + outline().name); }

std::string ShowFields(std::span<const Variable> fields, std::span<const Datum> values) {
  std::string text;
  for (size_t i = 0; i < fields.size(); ++i) {
    text += fmt::format("{}{}={}", i == 0 ? "" : " ", fields[i].name, values[i].ToString());
  }
  return text;
}

}  // namespace zermelo
