#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "core/rules/ir/parameters.h"
#include "core/rules/ir/shape.h"
#include "core/rules/runtime/hot/runtime.h"

namespace zermelo::rules {

// The built-in functions and methods that are written in C++, and take values of any class. They
// are in tables, by subject. As a value, one is its index in Library(), with Tag::kBuiltin.

struct Builtin {
  // A value for each parameter, as Parameters says, with kUnset for one that was left out.
  using Arguments = std::span<const Word>;

  // One of these forms:
  //
  //     round        a function
  //     _math_sqrt   a module's function
  //     _cache_key   a function that only the prelude may call
  //     int          a call of the built-in class of that name: see ClassName
  //     str.split    a method, of subclasses too. Its first parameter is `self`, which has been
  //                  checked to be of that class, unless it is a static method and has none, or a
  //                  class method and has `cls`.
  std::string_view name;
  // As in a def, but with `?` in place of each default: "self, sep?, *rest, key?, **named".
  // Where there is a `**`, those before the `*` cannot be named.
  std::string_view parameters;
  Word (*function)(Runtime&, Arguments);
  // kInt, kBool or kText promises that very class, and that no argument is kept or changed.
  Kind gives = Kind::kMixed;
};

constexpr Word NoneIfLeftOut(Word argument) { return argument == kUnset ? kNone : argument; }

std::span<const Builtin> TextFunctions();
std::span<const Builtin> NumberFunctions();
std::span<const Builtin> FractionFunctions();
std::span<const Builtin> ComplexFunctions();
std::span<const Builtin> ListFunctions();
std::span<const Builtin> SetFunctions();
std::span<const Builtin> DictFunctions();
std::span<const Builtin> ClassFunctions();
std::span<const Builtin> CopyingFunctions();
std::span<const Builtin> CacheFunctions();
std::span<const Builtin> RegexFunctions();
std::span<const Builtin> RandomFunctions();
std::span<const Builtin> LoggingFunctions();

// All the tables, end to end.
std::span<const Builtin> Library();
const Parameters& ParametersOf(Word builtin);
// Gives kUnset if none has this name.
Word FindBuiltin(std::string_view name);

// Stands for all the built-in methods with this name. It is -1 if there are none.
int64_t MethodsNamed(std::string_view name);
// The one among them that a built-in class has or inherits, or kUnset.
Word MethodOf(int64_t methods, Class type);

}  // namespace zermelo::rules
