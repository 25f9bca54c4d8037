#include "core/rules/ir/shape.h"

#include <array>

#include "absl/strings/str_join.h"

namespace zermelo::rules {

std::string Shape::ToString() const {
  constexpr std::array kNames = {"?",     "bool", "int",   "str",   "outcome", "set",
                                 "range", "list", "tuple", "State", "move",    "a mix of types"};
  if (kind == Kind::kNever && optional) return "None";
  std::string text = kNames[static_cast<size_t>(kind)];
  if (!items.empty()) {
    const auto append = [](std::string* out, const Shape& item) { *out += item.ToString(); };
    text += "[" + absl::StrJoin(items, ", ", append) + "]";
  }
  return optional ? text + " | None" : text;
}

Shape ShapeOf(DatumType type) {
  if (type.lists > 0) return {Kind::kList, false, {ShapeOf({type.leaf, type.lists - 1})}};
  switch (type.leaf) {
    case Datum::Kind::kBool:
      return {Kind::kBool};
    case Datum::Kind::kText:
      return {Kind::kText};
    case Datum::Kind::kSet:
      return {Kind::kSet};
    case Datum::Kind::kOutcome:
      return {Kind::kOutcome};
    default:
      return {Kind::kInt};
  }
}

DatumType DatumTypeOf(const Shape& shape) {
  switch (shape.kind) {
    case Kind::kNever:
    case Kind::kInt:
      return {Datum::Kind::kInt};
    case Kind::kBool:
      return {Datum::Kind::kBool};
    case Kind::kText:
      return {Datum::Kind::kText};
    case Kind::kSet:
      return {Datum::Kind::kSet};
    case Kind::kOutcome:
      return {Datum::Kind::kOutcome};
    case Kind::kRange:
      return {Datum::Kind::kInt, 1};
    case Kind::kList: {
      const DatumType item = DatumTypeOf(shape.items[0]);
      return {item.leaf, item.lists + 1};
    }
    default:
      return {Datum::Kind::kTuple};
  }
}

}  // namespace zermelo::rules
