#include "core/rules/optimize/optimize.h"

#include <gtest/gtest.h>

#include "core/rules/ir/print.h"

namespace zermelo::rules {
namespace {

// The code has three registers. Each instruction's place is its index, and those left go to
// `places`.
std::string Optimized(const std::vector<Instruction>& code, std::vector<size_t>* places = nullptr) {
  Function function{.code = code,
                    .arguments = 3,
                    .frame = {kUnset, kUnset, kUnset},
                    .kinds = {Kind::kInt, Kind::kInt, Kind::kInt}};
  for (size_t i = 0; i < code.size(); ++i) function.places.push_back({nullptr, i});
  Optimize(function);
  for (const Place& place : function.places) {
    if (places != nullptr) places->push_back(place.offset);
  }
  return Print(function);
}

constexpr Instruction kAddInto2{.op = Op::kAdd, .a = 2, .b = 0, .c = 1};
constexpr Instruction kCopy2Into0{.op = Op::kCopy, .a = 0, .b = 2};
constexpr Instruction kReturn0{.op = Op::kReturn, .b = 0};

TEST(Optimize, ArithmeticSetsTheDestinationOfItsCopy) {
  std::vector<size_t> places;
  EXPECT_EQ(Optimized({{.op = Op::kJumpIfTrue, .b = 1, .e = 3}, kAddInto2, kCopy2Into0, kReturn0},
                      &places),
            "  0: jump_if_true r1 -> 2\n  1: r0 = add r0, r1\n  2: return r0\n");
  EXPECT_EQ(places, (std::vector<size_t>{0, 1, 3}));
}

TEST(Optimize, ACopyStaysIfItsSourceIsReadAgainOrItIsJumpedTo) {
  EXPECT_EQ(Optimized({kAddInto2, kCopy2Into0, {.op = Op::kReturn, .b = 2}}),
            "  0: r2 = add r0, r1\n  1: r0 = copy r2\n  2: return r2\n");
  EXPECT_EQ(Optimized({{.op = Op::kJumpIfTrue, .b = 1, .e = 2}, kAddInto2, kCopy2Into0, kReturn0}),
            "  0: jump_if_true r1 -> 2\n  1: r2 = add r0, r1\n  2: r0 = copy r2\n  3: return r0\n");
}

TEST(Optimize, AJumpToAJumpGoesStraightOn) {
  EXPECT_EQ(Optimized({{.op = Op::kJumpIfTrue, .b = 0, .e = 1},
                       {.op = Op::kJump, .e = 2},
                       {.op = Op::kJump, .e = 3},
                       kReturn0}),
            "  0: jump_if_true r0 -> 3\n  1: jump -> 3\n  2: jump -> 3\n  3: return r0\n");
}

TEST(Optimize, EveryCycleKeepsItsPoll) {
  EXPECT_EQ(Optimized({{.op = Op::kJumpIfTrue, .b = 0, .e = 2},
                       {.op = Op::kJump, .e = 2},
                       {.op = Op::kLoop, .e = 0},
                       kReturn0}),
            "  0: jump_if_true r0 -> 2\n  1: loop -> 0\n  2: loop -> 0\n  3: return r0\n");
}

}  // namespace
}  // namespace zermelo::rules
