// Turns a game's Program into LLVM IR.

#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "core/rules/native/context.h"
#include "core/rules/native/widths.h"

namespace zermelo::rules {

// Rules with their parameters bound.
struct BoundRules {
  const Program& program;
  const Layout& layout;
  std::span<const Word> globals;
  std::span<const Word> kept_functions;  // The function values that the globals lead to.
};

// Whether the code heeds NativeContext::ranking, which only small positions have a use for.
inline bool RanksMoves(const BoundRules& rules) {
  return rules.layout.position_words() == 1 && !rules.program.traits.splits &&
         !rules.program.traits.scored && !rules.program.canonical;
}

// What is small enough to compile. The rest stays with the interpreter.
struct Selection {
  std::vector<Entry> entries;
  size_t weight = 0;  // Roughly, in simple instructions.
};
Selection Select(const BoundRules& rules);

// A module that defines an EntryFunction for each of `entries`. It holds addresses of the rules'
// objects, which only running it follows.
std::string Translate(const BoundRules& rules, std::span<const Entry> entries, Widths widths);

}  // namespace zermelo::rules
