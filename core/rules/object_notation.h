// A setting is evaluated before its game's classes exist. So while it is, a tuple stands in for
// each Piece(1, shape='ball') or Colour.DARK, and afterwards that becomes a Datum of Kind::kObject.

#pragma once

#include <span>

#include "core/game/definition.h"
#include "core/rules/syntax/tree.h"

namespace zermelo::rules {

// Rewrites a setting that may be any value. A name with a capital is a class, unless it is among
// the `variables` or the setting binds it. Any other name that is a whole item stands for
// itself, as it may be an enum's member. A decimal becomes a float, and a set that is written out
// keeps the order and repeats of its items, in case it is to set a list.
Node WithStandIns(Node setting, std::span<const Variable> variables);

// Each of these undoes the other.
void PutStandIns(Datum& value);
void ReplaceStandIns(Datum& value);

bool HoldsObjects(const Datum& value);

}  // namespace zermelo::rules
