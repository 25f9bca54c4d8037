// Checks loops, and the generators that are not functions: comprehensions, zip and product.
//
// A generator's body is checked when something loops over it, in the context where it was made. The
// loop's item then has the type of what it yields.

#pragma once

#include <optional>

#include "core/rules/infer/checker.h"

namespace zermelo::rules::infer {

// Checks what is done with an item.
using Consumer = absl::FunctionRef<void(const Value&)>;

// Gives a kFor its operands and its body, and appends it. `body` is given an item of each iterable.
void FillLoop(Checker& c, Term& loop, const Values& iterables,
              absl::FunctionRef<void(const Values&)> body);

void ForEach(Checker& c, const Value& iterable, Consumer body);

// A generator with `body`, which calls the Consumer that it is given for each of its `yields`.
Value MakeGenerator(Checker& c, std::function<void(Consumer)> body, int yields = 1);

// As in Python, the first iterable is evaluated now, and all the rest as the items are wanted.
Value CheckComprehension(Checker& c, const Node& generator);

// Both are absent if the prelude's general form is needed.
std::optional<Value> Zip(Checker& c, std::string_view name, Arguments& arguments);
std::optional<Value> Product(Checker& c, std::string_view name, Arguments& arguments);

}  // namespace zermelo::rules::infer
