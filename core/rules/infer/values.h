// Makes the simplest terms, and changes a value from one type or form to another.

#pragma once

#include "core/rules/infer/checker.h"

namespace zermelo::rules::infer {

// Appends `term`, with these operands.
Value Add(Checker& c, Term term, const Values& operands = {});

Value Run(Checker& c, const Type& type, Routine routine, const Values& arguments);

// Fails at run time if `value` is that very constant.
void Refuse(Checker& c, const Value& value, const Value& constant, std::string message);

Value Constant(Checker& c, Word word, const Type& type);
Value Never(Checker& c);
Value None(Checker& c);
Value Unset(Checker& c);
Value Truth(Checker& c, bool truth);
Value Int(Checker& c, int64_t number);
Value HexadecimalInt(Checker& c, const std::string& digits);
Value Float(Checker& c, double number);
Value Text(Checker& c, std::string text);
// A string that is only ever a Word, so that native code does not copy it.
Value Name(Checker& c, std::string_view text);

// An argument or a loop's item, which may be `known` to equal another value.
Value Given(Checker& c, const Type& type, const Value& known = {});

// A range, a State or a move.
Value Record(Checker& c, Kind kind, const Values& members);

Value Tuple(Checker& c, Values members);

// Of a tuple, a range or a State.
Value Member(Checker& c, const Value& whole, size_t index);

// Of a tuple or a range.
Values Members(Checker& c, const Value& whole);

// The same value, safe from later assignments.
Value Hold(Checker& c, const Value& value);

// The same value, as another type.
Value View(Checker& c, const Value& value, const Type& type);

// For where a generator or a function cannot be inlined. It then gives kNever, and the next walk
// makes a value.
Value Solid(Checker& c, const Value& value);

// For where Python too runs a generator to its end at once.
Value Drained(Checker& c, const Value& value);

// A value that may be None is checked when it is used as anything else.
Value Unwrap(Checker& c, const Value& value);

// The value as a kInt, a kText or a kState. If its type does not say so, that is checked when it
// runs.
Value Expect(Checker& c, Kind kind, const Value& value, std::string_view what);

// Of a field, a parameter or a formula's input.
Type DeclaredType(Checker& c, const DatumType& type, const Node* declaration);

Type FieldType(Checker& c, size_t index);

// str(value)
Value Written(Checker& c, const Value& value, bool as_repr = false);

}  // namespace zermelo::rules::infer
