// Finds what the engines may assume of a game, from its IR.
//
// It reads the top level, `moves`, `result`, `stuck` and `canonical`, and every function that those
// reach by kCall, kStart or kClosure. The turn matters if any of them
//
//   - reads the turn's register, other than to put it in its place in a State;
//   - takes the turn out of a State;
//   - has FIRST, SECOND or score(a, b), or may be given one, whose worth depends on the turn; or
//   - looks inside whole States, as by comparing them. This does not count in `canonical`, whose
//     result is given the turn of its argument.
//
// A move may go again unless its `again` is a constant that is false. Where the analysis is not
// sure, as of a Routine that it does not know, it assumes the worst.

#pragma once

#include "core/game/game.h"
#include "core/rules/ir/program.h"

namespace zermelo::rules {

// All but position_words. `scored` and `splits` follow from types and names, and are kept.
Traits DeriveTraits(const Program& game);

}  // namespace zermelo::rules
