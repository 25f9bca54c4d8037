// Finds what the general fields hold, so that code which reads them can be typed.
//
// A field's Shape covers its start value and all that the rules give it: lists, which stand for
// tuples too, of ints, bools, strings, such lists or anything; or a set of ints. It only widens. It
// is `any` if code that is not typed can make a State. A setting must fit it.
//
// A position's lists are read-only, so each read has type variables of its own, and one that
// escapes leaves the others typed. But State(...) keeps the very list that it is given, so if the
// rules call that, all share one type. A set is an object in the State, and is read as a value.

#pragma once

#include <cstddef>
#include <optional>

#include "core/rules/infer/checker.h"

namespace zermelo::rules::infer {

// REQUIRES: the field is general, for all that are given one.

// Gives the start value as it is kept.
Value NoteStartOfField(Checker& c, size_t index, const Value& start);
// Gives the value as it is packed.
Value NoteMoveOfField(Checker& c, size_t index, const Value& value);
// For State(...).
Value NoteStateField(Checker& c, size_t index, const Value& value);
// For when any value may be given to any field.
void ForgetShapes(Checker& c);
// Ends a walk. Once no type widens, what nothing is known to hold may hold anything.
void SettleShapes(Checker& c);

Type TypeOfGeneralField(Checker& c, size_t index);
// `member` is the field of a State.
Value ReadGeneralField(Checker& c, size_t index, const Value& member);

// For a node whose type is a list: whether it reads a typed field, and so is surely no tuple.
bool IsListField(const Checker& c, const Node& node);

}  // namespace zermelo::rules::infer
