// The stated limits of the rules language. Passing one is an Error with Reason::kLimitPassed.

#pragma once

#include <cstddef>

namespace zermelo::rules {

// Of a file or a formula, found when it is read.
inline constexpr size_t kMostSourceBytes = size_t{1} << 20;
inline constexpr int kMostNesting = 200;  // Of blocks, brackets and chains of operators.
inline constexpr size_t kMostFields = 1000;
inline constexpr int kMostTypeDepth = 200;          // Lists and tuples inside one another.
inline constexpr int kMostExpandedNesting = 600;    // Nesting, counted on through called functions.
inline constexpr size_t kMostCodeSize = 1'000'000;  // Steps, once functions are specialised.
inline constexpr size_t kMostCheckingSteps = 20'000'000;  // Of inference, and again of lowering.

// Of a run.
inline constexpr size_t kMostCallDepth = 100'000;
inline constexpr int kMostValueDepth = 400;  // Values, or special methods, inside one another.
inline constexpr size_t kMostClasses = 200;
inline constexpr size_t kMostIntegerBits = size_t{1} << 20;
inline constexpr size_t kMostModularBits = 16384;  // Operands of is_prime and three-argument pow.
inline constexpr size_t kMostItems = size_t{1} << 25;  // Of a list, a set or a string.
inline constexpr size_t kMostMoves = 10'000'000;       // Of one position.
inline constexpr size_t kMostLabelLength = 100'000;

}  // namespace zermelo::rules
