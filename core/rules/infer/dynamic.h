// The operations that ask their operands what they are when they run.

#pragma once

#include <string_view>

#include "core/rules/infer/checker.h"
#include "core/rules/ir/routine.h"

namespace zermelo::rules::infer {

// See Types::Escape and Types::Expose.
Value Escaped(Checker& c, const Value& value);
Value Exposed(Checker& c, const Value& value);

// For an operand of a comparison, `in` or `del`. It escapes only if one of the file's special
// methods could be given it, as `other` may be or hold an instance.
void MeetInstances(Checker& c, const Value& value, const Value& other);

// Every argument escapes, and the result may be anything.
Value RunOnAnything(Checker& c, Routine routine, const Values& arguments);

// A new object of values that escape.
Value NewObject(Checker& c, uint32_t form, const Values& items);

Value ReadAttribute(Checker& c, const Value& owner, std::string_view name);

// `gives` is as in a Builtin.
Value CallValue(Checker& c, const Value& callee, const Arguments& arguments,
                Kind gives = Kind::kMixed);

// What a routine has given, or if that is kUnset, the value that is found the long way.
Value UnlessUnset(Checker& c, const Value& quick, absl::FunctionRef<Value()> otherwise);

}  // namespace zermelo::rules::infer
