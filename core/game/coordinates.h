// What a game offers to the engines that keep values in an array.

#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include "core/base/budget.h"
#include "core/game/position.h"
#include "core/kernels/array_kernel.h"

namespace zermelo {

// One thread's use of an ArrayCode, which must outlive it.
class ArrayLoop {
 public:
  enum class Stop {
    kDone,
    kFailed,   // The rules threw.
    kEndless,  // They have looped for too long at one point.
  };

  virtual ~ArrayLoop() = default;

  // `job` is the kernel's. Throws Error only if the budget runs out.
  virtual Stop Run(void* job) = 0;
};

// An array kernel with a game's rules compiled into it, which happens in the background.
class ArrayCode {
 public:
  virtual ~ArrayCode() = default;

  // Waits while it polls `budget`. Returns false if it could not be compiled.
  virtual bool Await(Budget& budget) = 0;
  // REQUIRES: Await has returned true.
  virtual std::unique_ptr<ArrayLoop> NewLoop(Budget& budget) const = 0;
};

// A way to see a game's positions, or a sum's parts, as Points. Not thread-safe.
class Coordinates {
 public:
  // What the rules allow of one coordinate.
  struct Range {
    bool operator==(const Range&) const = default;

    std::optional<int64_t> low, high;
    bool is_mask = false;  // Its bits stand for things of their own, so any value is likely.
  };

  virtual ~Coordinates() = default;

  // For each coordinate, the turn included.
  virtual std::span<const Range> ranges() const = 0;
  // If the field is an int.
  virtual std::optional<size_t> AxisOf(size_t field) const = 0;

  // Returns false if the position is none that it can describe.
  virtual bool Read(PositionView position, Point& point) = 0;
  // REQUIRES: the point is within the ranges.
  virtual Position Write(const Point& point) = 0;

  // The form's box must be within the ranges. Code that `is_shared` takes the rules' top-level
  // values and the form's numbers as they come, so it is slower, but is compiled only once for all
  // the games of a definition. Null if the rules are too large.
  virtual std::unique_ptr<ArrayCode> Compile(ArrayKernel kernel, const ArrayForm& form,
                                             bool is_shared) = 0;
};

}  // namespace zermelo
