// Which values columns can hold.

#pragma once

#include <optional>

#include "core/game/datum.h"
#include "core/rules/columns/column_program.h"

namespace zermelo {

inline std::optional<rules::Term::Type> TermTypeOf(Datum::Kind kind) {
  if (kind == Datum::Kind::kInt) return rules::Term::Type::kInt;
  if (kind == Datum::Kind::kBool) return rules::Term::Type::kBool;
  return std::nullopt;
}

inline std::optional<rules::Term> ConstantTerm(const Datum& value, rules::ColumnProgram& columns) {
  const std::optional<rules::Term::Type> type = TermTypeOf(value.kind);
  if (!type || !value.number.is_small()) return std::nullopt;
  return rules::Term{*type, columns.Constant(value.number.small())};
}

}  // namespace zermelo
