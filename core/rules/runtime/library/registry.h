// What calls and attributes need to know of the library, beyond library.h.

#pragma once

#include <cstdint>

#include "core/rules/runtime/library/library.h"

namespace zermelo::rules {

struct BuiltinEntry {
  static constexpr size_t kMostPlain = 4;

  // What a method is bound to, by whether its first parameter is `self`, `cls` or neither.
  enum class Receiver : uint8_t { kNothing, kInstance, kClass };

  Word (*function)(Runtime&, Builtin::Arguments);
  Parameters parameters;
  Class owner = Class::kObject;  // Of a method.
  Receiver receiver = Receiver::kNothing;
  // How many arguments it needs, if it can be given them as they are, with kUnset for the rest.
  size_t fewest_plain = SIZE_MAX;
};

const BuiltinEntry& EntryOfBuiltin(Word builtin);
// The Builtin that a call of a built-in class runs, or kUnset.
Word ConstructorOf(Class type);
// Whether one built-in class is the other, or falls back on its methods.
bool HasMethodsOf(Class type, Class owner);

}  // namespace zermelo::rules
