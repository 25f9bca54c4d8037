// The part of formula.h that reads `name=value`.

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/rules/formula.h"

namespace zermelo {
namespace {

bool IsNumber(const Datum& value) {
  return value.kind == Datum::Kind::kInt || value.kind == Datum::Kind::kBool;
}

// Returns whether it suits.
bool Convert(Datum& value, const DatumType& type) {
  if (type.is_dynamic() && !type.is_list()) return true;
  const bool is_collection = value.kind == Datum::Kind::kList ||
                             value.kind == Datum::Kind::kTuple || value.kind == Datum::Kind::kSet ||
                             value.kind == Datum::Kind::kFrozenSet ||
                             (value.kind == Datum::Kind::kDict && value.items.empty());
  const auto convert_items = [&] {
    value.kind = type.kind;
    return is_collection && std::ranges::all_of(value.items, [&](Datum& item) {
             return Convert(item, type.items[0]);
           });
  };
  if (type.is_list()) return convert_items();
  if (type.kind == Datum::Kind::kSet) {
    if (!convert_items()) return false;
    std::ranges::sort(value.items, {}, &Datum::number);
    value.items.erase(std::ranges::unique(value.items).begin(), value.items.end());
    return true;
  }
  if (type.kind == Datum::Kind::kText) return value.kind == type.kind;
  if (!type.is_number() || !IsNumber(value)) return false;
  value.kind = type.kind;
  return type.kind == Datum::Kind::kInt || value.number == 0 || value.number == 1;
}

// The type of a value that a setting gave, as far as its items show.
DatumType LikelyTypeOf(const Datum& value) {
  if (value.kind == Datum::Kind::kSet) return DatumType::SetOf({});
  if (value.kind != Datum::Kind::kList) return {value.kind};
  DatumType item;
  for (const Datum& inner : value.items) {
    const DatumType type = LikelyTypeOf(inner);
    if (type.list_depth() > item.list_depth() || type.leaf() != Datum::Kind::kInt) item = type;
  }
  return DatumType::ListOf(item);
}

DatumType TypeOf(const Datum& value) {
  const DatumType type = LikelyTypeOf(value);
  Datum converted = value;
  const bool is_exact = !type.is_dynamic() && Convert(converted, type) && converted == value;
  return is_exact ? type : DatumType{Datum::Kind::kAny};
}

}  // namespace

Datum ConvertSetting(const Variable& variable, const Datum& value) {
  Datum converted = value;
  if (Convert(converted, variable.type)) return converted;
  throw Error(Reason::kBadSetting, fmt::format("{} must be {}, not {}", variable.name,
                                               variable.type.ToString(), Quote(value.ToString())));
}

Datum EvaluateSetting(const Variable& variable, std::string_view text, const NamedData& names,
                      Budget& budget) {
  if (variable.type == DatumType{Datum::Kind::kText}) return Datum::Text(std::string(text));
  std::vector<Variable> variables;
  std::vector<const Datum*> values;
  for (const auto& [name, value] : names) {
    variables.push_back({name, TypeOf(value)});
    values.push_back(&value);
  }
  const Formula formula(variable.name, text, {variables}, FormulaUse::ToSet(variable.type), budget);
  return ConvertSetting(
      variable,
      Evaluator(formula, budget)
          .Evaluate([&](size_t i) -> const Datum& { return *values[i]; },
                    []() -> const Game& { throw std::logic_error("a setting has no game"); }));
}

}  // namespace zermelo
