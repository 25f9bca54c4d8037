// What a game offers to the engines that keep values in an array.

#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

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
    kTooLong,  // They have had more than their share of a job's time at one point.
  };

  virtual ~ArrayLoop() = default;

  // `job` is the kernel's, and has at most this many points. It takes well under a second, unless
  // the rules poll. Throws Error only if the budget runs out.
  virtual Stop Run(void* job, uint64_t points) = 0;
};

struct CodeOptions {
  // It takes the rules' top-level values and the form's numbers as they come, and so is compiled
  // only once for all the games of a definition.
  bool is_shared = false;
  // It works with ints and sets of any size. Otherwise it fails beyond those that it has met.
  bool has_wide_values = false;
  // Its loops are written out, which is slower to compile but quicker to run.
  bool unrolls = false;
};

// An array kernel with a game's rules compiled into it, which happens in the background.
class ArrayCode {
 public:
  virtual ~ArrayCode() = default;

  virtual bool is_compiling() const = 0;
  // Waits while it polls `budget`. Returns false if it could not be compiled.
  virtual bool Await(Budget& budget) = 0;
  // REQUIRES: Await has returned true.
  virtual std::unique_ptr<ArrayLoop> NewLoop(Budget& budget) const = 0;
};

// A proof that, for every value of the one field from `low` to `high`, the game is not over, and
// its moves are just to subtract each of `takes`, which are positive, and to pass the turn.
struct Subtractions {
  int64_t low;
  int64_t high;
  std::vector<int64_t> takes;
};

enum class Progressions : uint8_t {
  kNone,
  kWhole,
  kBroken,  // Some loop changes its steps on the way, as by `min`, so they may be short.
};

// A field that is an int, or an item of one that is a list or a tuple.
struct FieldInt {
  size_t field;
  std::optional<size_t> item;
};

// A way to see a game's positions, or a sum's parts, as Points. Not thread-safe.
class Coordinates {
 public:
  // What the rules allow of one coordinate.
  struct Range {
    bool operator==(const Range&) const = default;
    bool is_free() const { return !low && !high; }

    std::optional<int64_t> low, high;
    bool is_mask = false;  // Its bits stand for things of their own, so any value is likely.
  };

  virtual ~Coordinates() = default;

  // For each coordinate, the turn included.
  virtual std::span<const Range> ranges() const = 0;
  // If it has an axis of its own, and may change while all else stays.
  virtual std::optional<size_t> AxisOf(FieldInt place) const = 0;

  // Returns false if the position is none that it can describe.
  virtual bool Read(PositionView position, Point& point) = 0;
  // REQUIRES: the point is within the ranges.
  virtual Position Write(const Point& point) = 0;

  // If the game's one field is an int, and the rules can be shown to be such around this value of
  // it.
  virtual std::optional<Subtractions> SubtractionsAround(int64_t value) = 0;

  // What ArrayForm::groups_moves would make of the moves.
  virtual Progressions FindProgressions(const ArrayForm& form) const = 0;

  // The form's box must be within the ranges. Null if the rules are too large.
  virtual std::unique_ptr<ArrayCode> Compile(ArrayKernel kernel, const ArrayForm& form,
                                             const CodeOptions& options) = 0;
};

}  // namespace zermelo
