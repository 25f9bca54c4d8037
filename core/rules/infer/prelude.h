// The built-in functions and methods that are written in the language itself.
//
// A call of one is inlined, and its errors are reported at that call. An argument named `iterable`
// may be an inlined generator, so only one place may loop over it. Defaults must be literals. Where
// the types settle a test, only one branch is checked: see KnownTruth.
//
// Only built-ins can write the names that start with an underscore. Among them:
//
//     _MODULE_NAME             a function of a module
//     _constant_MODULE_NAME    gives a constant of a module
//     _TYPE_method_NAME        the typed form of a method: see methods.h
//
// A function that has a primitive of its own name (primitives.h) is the general form, which also
// stands for it as a value.

#pragma once

#include <string_view>

#include "core/rules/resolve/module.h"

namespace zermelo::rules::infer {

const Module& Prelude();

// The parts of its text.
std::string_view BuiltinsText();
std::string_view MethodsText();
std::string_view ItertoolsText();
std::string_view ModulesText();

}  // namespace zermelo::rules::infer
