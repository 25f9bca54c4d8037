// Rewrites a function for native code, now that the game's parameters are known.
//
// The result makes the same moves and returns the same values. It fails wherever the original does,
// and has no handlers: native code leaves every failure to the interpreter. But without
// Assumptions::keeps_labels it makes no labels, and so cannot fail in making one. evaluator.h
// explains the method.

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/rules/ir/program.h"

namespace zermelo::rules {

// A field that holds a list or a tuple, of ints or of bools, or a string.
struct ListField {
  bool holds_bools = false;
  // At a position where it has another, the code fails.
  std::optional<size_t> length;
  // If it is not 0, kPackedItems may be used. That gives so many bits for each item, the first item
  // lowest, which hold the item less `least`.
  size_t item_bits = 0;
  int64_t least = 0;
  bool is_tuple = false;
  std::span<const uint32_t>
      codes;  // Only of a string: the Word that each value of the bits stands for.
};

// What is known of globals whose values are not. It has no padding, so its bytes can be compared.
struct GlobalShapes {
  // Of these frozen globals, with few enough cases that many games will share them.
  static GlobalShapes Of(const Program& program, std::span<const Word> globals);

  uint32_t has_hoisted = 0;  // Whether all of Program::hoisted have been set.
  // One list or tuple of ints, unless `length` is 0.
  uint32_t slot = 0, form = 0, length = 0;
};

// The least and the greatest that an int may be. At kFar, there is no bound on that side.
struct IntRange {
  static constexpr int64_t kFar = int64_t{1} << 61;

  int64_t low = -kFar, high = kFar;
};

// What the code may take for granted.
struct Assumptions {
  // Frozen. A global that is kUnset here, or past the end, is read when the code runs.
  std::span<const Word> globals;
  // By field. Only for a function that an engine calls, whose arguments are the fields and the
  // turn.
  std::vector<std::optional<ListField>> lists;
  std::vector<IntRange> arguments;  // Likewise: of each field or its items, and then of the turn.
  GlobalShapes shapes;
  bool keeps_labels = false;
  // What each move or part costs to compile, in simple instructions. It limits unrolling.
  size_t move_weight = 20;
  size_t free_unrolled_weight = 120;  // An unrolled loop may weigh this, and twice what it saves.
};

// The arguments keep their registers. A coroutine also keeps all the others.
Function Specialize(const Function& function, const Assumptions& assumptions);

}  // namespace zermelo::rules
