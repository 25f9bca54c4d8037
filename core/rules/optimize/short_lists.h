#pragma once

#include <optional>
#include <set>

#include "core/rules/ir/program.h"

namespace zermelo::rules {

// The registers of `moves` whose lists need not be objects, but could be held as this field packs
// its own. They are made from the field and from single items, by copying, slicing, joining,
// appending and setting items. Besides that they are only indexed, measured, looped over, or given
// to the field by a move. Each is a value: no other live register names the same list, unless
// neither changes it.
//
// A list that gets new items is chosen only if it goes into the field, so those are likely to fit.
// A field with a `kept_kind` holds that, and does not convert a list or a tuple to it.
std::set<Register> FindShortLists(const Function& moves, Register field,
                                  std::optional<Object::Kind> kept_kind);

}  // namespace zermelo::rules
