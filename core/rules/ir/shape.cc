#include "core/rules/ir/shape.h"

#include <array>

#include "absl/strings/str_join.h"

namespace zermelo::rules {

std::string Shape::ToString() const {
  constexpr std::array kNames = {"?",     "bool", "int",   "int | bool", "str",  "outcome", "set",
                                 "range", "list", "tuple", "State",      "move", "any"};
  if (kind == Kind::kNever && optional) return "None";
  std::string text = kNames[static_cast<size_t>(kind)];
  if (!items.empty()) {
    const auto append = [](std::string* out, const Shape& item) { *out += item.ToString(); };
    text += "[" + absl::StrJoin(items, ", ", append) + "]";
  }
  return optional ? text + " | None" : text;
}

Shape ShapeOf(const DatumType& type) {
  switch (type.kind) {
    case Datum::Kind::kList:
      return {Kind::kList, false, {ShapeOf(type.items[0])}};
    case Datum::Kind::kBool:
      return {Kind::kBool};
    case Datum::Kind::kText:
      return {Kind::kText};
    case Datum::Kind::kSet:
      return {Kind::kSet};
    case Datum::Kind::kOutcome:
      return {Kind::kOutcome};
    case Datum::Kind::kInt:
    case Datum::Kind::kMillionths:
      return {Kind::kInt};
    default:
      return {Kind::kMixed};
  }
}

DatumType DatumTypeOf(const Shape& shape) {
  if (shape.optional) return {Datum::Kind::kAny};
  switch (shape.kind) {
    case Kind::kNever:
    case Kind::kInt:
      return {Datum::Kind::kInt};
    case Kind::kBool:
      return {Datum::Kind::kBool};
    case Kind::kText:
      return {Datum::Kind::kText};
    case Kind::kSet:
      return DatumType::SetOf({});
    case Kind::kOutcome:
      return {Datum::Kind::kOutcome};
    case Kind::kRange:
      return DatumType::ListOf({});
    case Kind::kList:
      return DatumType::ListOf(DatumTypeOf(shape.items[0]));
    case Kind::kTuple: {
      DatumType tuple{Datum::Kind::kTuple};
      for (const Shape& item : shape.items) tuple.items.push_back(DatumTypeOf(item));
      return tuple;
    }
    default:
      return {Datum::Kind::kAny};
  }
}

}  // namespace zermelo::rules
