// Checks States and moves. A State's members are its fields and then the turn. A move's are
//
//     label, points, again, fields ...      or, in a sum,      label, tuple or list of States
//
// where a field that keeps its value is kUnset, and `again` is a bool, or the player who is next.

#pragma once

#include <optional>

#include "core/rules/infer/checker.h"

namespace zermelo::rules::infer {

// `name` is an attribute or a keyword.
size_t FieldIndex(Checker& c, const Node& name);

// Whether the attribute of a State is a method, a property or a constant, and not a field.
bool IsOfStatesClass(Checker& c, std::string_view name);

// Braces given for a list mean that list, where a set would lose the order and the repeats.
Value FieldValue(Checker& c, std::string_view field, const Node& node);

// The value in the form that the field takes. Its bounds are not checked yet.
Value ForField(Checker& c, size_t index, const Value& value);

Value MakeState(Checker& c, const Binding& state, Arguments arguments);
std::optional<Value> MakeScore(Checker& c, std::string_view name, Arguments& arguments);
std::optional<Value> MakeMove(Checker& c, std::string_view /*name*/, Arguments& arguments);
Value MakeParts(Checker& c, const Node& call);

// Hands what `moves` yields to the engine.
void Offer(Checker& c, const Value& yielded);

}  // namespace zermelo::rules::infer
