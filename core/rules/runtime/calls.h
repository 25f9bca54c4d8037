#pragma once

#include <cstddef>
#include <initializer_list>
#include <span>

#include "core/rules/runtime/hot/runtime.h"

namespace zermelo::rules {

// Calls of values.
//
// A kFunction holds the address of its Function, which looks like an immediate; then a value for
// each parameter that has a default; and then the cells of the variables that it captures. Its
// Function is given the kFunction itself, and then what its Parameters say.
//
// A kCoroutine holds that address too; then where it goes on, as an immediate that is 0 at first,
// or kUnset while it runs and once it has ended; and then its registers.

inline constexpr size_t kCoroutineHeader = 2;

inline Word AddressAsWord(const Function& function) { return reinterpret_cast<Word>(&function); }
// Of a kFunction or a kCoroutine.
inline const Function& FunctionOf(Word object) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): that is how it is kept.
  return *reinterpret_cast<const Function*>(ItemsOf(object)[0]);
}

// Matches a call's arguments with its callee. `call` is the callee, a description, and arguments:
//
//     None     They have no names.
//     a tuple  The last few have these names.
//     True     There are two: a list or tuple of those without names, and a dict of the rest.
//
// If the rules' own code must run, it gives that, and leaves its arguments in Runtime::arguments.
// Otherwise it makes the call, gives null, and leaves the result as the only one of those. `call`
// may be overwritten by whatever code runs meanwhile, so it is read first.
const Function* PrepareCall(Runtime& runtime, std::span<const Word> call);

// Whether the coroutine has more to run. Throws Fault if it is a top-level value, and that is over.
bool StartResuming(Word coroutine);

// These run the rules' code through the Executor. Resume gives kUnset at the end.
Word CallValue(Runtime& runtime, Word callee, std::initializer_list<Word> arguments);
Word CallWithAll(Runtime& runtime, Word callee, Word positional, Word named);
Word Resume(Runtime& runtime, Word coroutine);

// A routine: the short way to call the method of a built-in class, among MethodsNamed. An argument
// that is not given is kUnset. It gives kUnset, and does nothing, if the call needs more care.
Word CallMethod(Runtime& runtime, Word self, Word methods, Word a, Word b);

}  // namespace zermelo::rules
