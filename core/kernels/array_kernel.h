// An array kernel is a kernel (see kernel.h) that works on points of a Box, and never packs a
// position. It exists only as compiled code. Most points may be no position that play can reach, so
// its rules fail cheaply, by what they return. They have these functions.
//
//     const ArrayForm& form();     Static constants, but only its structure may be relied on.
//     const ArrayForm& numbers();  The same, with the right ranges and strides. One piece of
//                                  code may serve many boxes, and then these are not constants.
//     void Decode(uint64_t index, Point& point);
//     Ending Result(const Point& point, int64_t& outcome);
//     Ending Stuck(const Point& point, int64_t& outcome);
//     uint64_t CanonicalIndex(const Point& point, uint64_t index);  Past the box if it fails.
//     bool Moves(const Point& point, uint64_t index, Sink sink, GroupSink group_sink);
//     bool Moves(..., bool backwards);  See ArrayForm::tries_backwards.
//     bool splits();
//
// Moves gives false if it fails. The sinks are `bool sink(const ArrayMove&)` and, for the kernels
// that fill, `bool group_sink(const ArrayProgression&)`. Each gives whether it wants more. The
// rules may also throw, in which case the job's own members must say where it was.

#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "core/index/box.h"

namespace zermelo {

// Each has a struct of its name with "Job" after it, in a header that kernels.h includes.
#define ZERMELO_ARRAY_KERNELS(ROW) \
  ROW(FillWinners) ROW(FillDistances) ROW(FillScores) ROW(FillGrundy) ROW(Retrograde)

#define ZERMELO_ROW(name) k##name,
enum class ArrayKernel : uint8_t { ZERMELO_ARRAY_KERNELS(ZERMELO_ROW) };
#undef ZERMELO_ROW

// What an array kernel is compiled for. Like a Box, it has no padding.
struct ArrayForm {
  // The first and last values that the limits leave to the inner coordinate, given the others.
  struct Span {
    int64_t low;
    int64_t high;
  };
  Span InnerSpan(const ArrayForm& numbers, const int64_t* point) const {
    Span span = {numbers.box.axes[inner].low, numbers.box.axes[inner].high()};
    if (least != kTurnAxis && point[least] > span.low) span.low = point[least];
    if (most != kTurnAxis && point[most] < span.high) span.high = point[most];
    return span;
  }
  bool IsWithinLimits(const int64_t* point) const {
    return (least == kTurnAxis || point[inner] >= point[least]) &&
           (most == kTurnAxis || point[inner] <= point[most]);
  }
  bool has_limits() const { return least != kTurnAxis || most != kTurnAxis; }

  Box box;
  uint64_t inner = 0;  // The axis with the least stride, the turn's apart.
  // The axes whose coordinates bound the inner one, or the turn's for none.
  uint64_t least = kTurnAxis, most = kTurnAxis;
  uint64_t is_compact = 0;  // Points beyond those have no place in the array of values.
  // There is no turn, and a move that raises any digit fails. So no target has a higher index.
  uint64_t is_monotone = 0;
  uint64_t value_bytes = 1;
  uint64_t uses_canonical = 0;
  // The rules are compiled a second time, with what loops they allow run from the other end.
  uint64_t tries_backwards = 0;
  // Moves may come as ArrayProgressions, unless they go backwards.
  uint64_t groups_moves = 0;
  // A move that ends the game may leave the box, along axes that have no declared bounds.
  uint64_t ends_outside = 0;
};

enum class Ending : uint8_t { kNotYet, kOver, kFailed };

struct ArrayMove {
  // If the rules split, each part comes as a move, and then one with no target ends their move.
  const int64_t* target;
  uint64_t index;    // Of the target. A move that leads out of the box fails, unless it `ends`.
  uint64_t changed;  // A bit for each axis, the turn's apart, on which the target may differ.
  int64_t points;    // Within 62 bits.
  bool goes_again;
  bool ends = false;    // See ArrayForm::ends_outside. Then it has no index.
  int64_t outcome = 0;  // If so, for the player to move there.
};

// Moves whose targets' coordinates, and whose points, form arithmetic progressions.
struct ArrayProgression {
  static constexpr size_t kFirst = 0, kSecond = 1, kLast = 2;
  using Terms = std::array<ArrayMove, 3>;  // Only their targets, indexes and points are set.

  uint64_t count;
  uint64_t line_count;  // If the rules split, each part has a line.
  std::array<Terms, 2> lines;
  bool goes_again;
};

}  // namespace zermelo
