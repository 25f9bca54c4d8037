// Native code bets that ints and sets fit in registers. If it loses, it bails out to the
// interpreter, and is compiled again with wider ones.

#pragma once

#include <cstddef>
#include <cstdint>

#include "core/rules/runtime/coding/layout.h"

namespace zermelo::rules {

struct Widths {
  static constexpr size_t kAny = 0;  // A Word, as in the interpreter.
  // A further bet, on packed lists: that those which moves seem not to resize are as long as their
  // defaults, and that each list on its way into a field fits the field.
  // kUsualShapes also bets on Layout::with_usual_shapes.
  enum class Lists : size_t { kAny, kUsual, kUsualShapes };

  // The narrowest that hold the bounded fields.
  static Widths For(const Layout& layout);

  // The next to try.
  Widths After(Bail bail) const;

  bool operator==(const Widths&) const = default;

  size_t int_bits = 64;
  size_t set_bits = 64;
  Lists lists = Lists::kAny;
};

}  // namespace zermelo::rules
