// Native code bets that ints and sets fit in registers. If it loses, it bails out to the
// interpreter, and is compiled again with wider ones.

#pragma once

#include <cstddef>
#include <cstdint>

#include "core/rules/runtime/layout.h"

namespace zermelo::rules {

// Why native code gave up a call.
enum class Bail : uint32_t {
  kUnusual,  // An error, deep recursion or much garbage: the interpreter's business.
  kLongInt,
  kLargeSet,
};

struct Widths {
  static constexpr size_t kAny = 0;  // A Word, as in the interpreter.

  // The narrowest that hold the bounded fields.
  static Widths For(const Layout& layout);

  // The next to try.
  Widths After(Bail bail) const;

  // Whether a machine integer holds the bounds of this field.
  bool HoldsInts(const FieldLayout& field) const;
  // Whether a machine integer has a bit for every possible member.
  bool HoldsSets(const FieldLayout& field) const;

  bool operator==(const Widths&) const = default;

  size_t int_bits = 64;
  size_t set_bits = 64;
};

}  // namespace zermelo::rules
