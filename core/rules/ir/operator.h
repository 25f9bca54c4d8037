#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace zermelo::rules {

// Python's binary operators. Those up to kShiftRight are in the order of Op.
enum class Operator : uint8_t {
  kAdd,
  kSubtract,
  kMultiply,
  kDivide,
  kModulo,
  kAnd,
  kOr,
  kXor,
  kShiftLeft,
  kShiftRight,
  kPower,
  kTrueDivide,
};
inline constexpr auto kOperatorSymbols = std::to_array<std::string_view>(
    {"+", "-", "*", "//", "%", "&", "|", "^", "<<", ">>", "**", "/"});

enum class Relation : uint8_t { kLess, kAtMost, kGreater, kAtLeast };
inline constexpr auto kRelationSymbols = std::to_array<std::string_view>({"<", "<=", ">", ">="});

}  // namespace zermelo::rules
