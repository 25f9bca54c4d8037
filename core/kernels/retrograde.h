// The two things that retrograde analysis of an array asks of the rules: to mark what a position
// leads to, and to see whether it is now decided. See core/engines/retrograde/array_retrograde.h.

#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "core/kernels/array_kernel.h"

namespace zermelo {

// A byte for each point. Threads write them without locks: see there.
enum class PointMark : uint8_t {
  kUnreached,
  kReached,  // Its moves have not been made.
  kOpen,
  kTried,  // In this pass.
  kDrawn,  // An ending.
  kJustWon,
  kJustLost,
  kWon,  // Before this round.
  kLost,
};

// Where moves note how they change a position. A move's kind is  | mover | goes again |
struct ChangeNotes {
  static constexpr size_t kKinds = 4;
  static constexpr size_t kMostNotedAxes = 17;
  // Only the difference is noted for a longer one.
  static constexpr uint64_t kLongestPairedAxis = 512;

  static uint64_t KeysOf(const Axis& axis) {
    return axis.size <= kLongestPairedAxis ? axis.size * axis.size : 2 * axis.size;
  }
  static uint64_t KeyOf(const Axis& axis, int64_t from, int64_t to) {
    if (axis.size > kLongestPairedAxis) return axis.size + from - to;
    return (from - axis.low) * axis.size + (to - axis.low);
  }
  // Of an axis's table for the moves that change it alone, or for those that change others too.
  static uint64_t StartOf(const Axis& axis, uint64_t kind, bool is_joint) {
    return (2 * kind + (is_joint ? 1 : 0)) * KeysOf(axis);
  }

  std::array<uint8_t*, kMostNotedAxes> pairs{};  // For each axis, its tables.
  // At  | a bit for each axis but the turn's | kind: 2 |, for moves that change none or several.
  uint8_t* groups = nullptr;
};

struct RetrogradeJob {
  enum class Task : uint8_t { kReach, kSeekWin, kSeekLoss };
  static constexpr size_t kPointsPerFlag = 4096;

  template <typename Rules>
  void Run(Rules& rules) {
    const Task now = task;
    const ChangeNotes tables = notes;
    Point point;  // NOLINT(*-member-init): Decode sets all that is used.
    for (size_t i = 0; i < count && !has_failed; ++i) {
      const uint32_t index = indexes[i];
      rules.Decode(index, point);
      marks[index] = Visit(rules, now, tables, point, index);
    }
  }

  Task task = Task::kReach;
  PointMark* marks = nullptr;
  uint8_t* flags = nullptr;  // Set for each run of points in which one is newly reached.
  const uint32_t* indexes = nullptr;
  size_t count = 0;
  ChangeNotes notes;
  // The rules failed at this index, or led out of the box.
  bool has_failed = false;
  uint32_t failed_at = 0;

 private:
  template <typename Rules>
  PointMark Visit(Rules& rules, Task now, const ChangeNotes& tables, const Point& point,
                  uint32_t index) {
    const Box& box = rules.form().box;
    PointMark* const all = marks;
    uint8_t* const dirty = flags;
    int64_t outcome = 0;
    Ending ending = now == Task::kReach ? rules.Result(point, outcome) : Ending::kNotYet;
    if (ending == Ending::kNotYet) {
      const std::array<uint32_t, 2> rare = {RareMarks(now, false), RareMarks(now, true)};
      bool has_move = false;
      bool has_stopped = false;
      const bool has_run = rules.Moves(
          point, index,
          [&](const ArrayMove& move) {
            has_move = true;
            const auto mark = static_cast<uint32_t>(all[move.index]);
            if (((move.goes_again ? rare[1] : rare[0]) >> mark & 1) != 0) [[unlikely]] {
              has_stopped = now != Task::kReach;
              if (has_stopped) return false;
              all[move.index] = PointMark::kReached;
              dirty[move.index / kPointsPerFlag] = 1;
            }
            // In a later task it is there, which is as quick to see.
            Note(tables, box, point, move);
            return true;
          },
          [](const ArrayProgression& /*none_is_made*/) { return false; });
      if (!has_run) return Fail(index);
      if (now == Task::kSeekWin) return has_stopped ? PointMark::kJustWon : PointMark::kTried;
      if (now == Task::kSeekLoss) return has_stopped ? PointMark::kTried : PointMark::kJustLost;
      if (has_move) return PointMark::kOpen;
      ending = rules.Stuck(point, outcome);
    }
    if (ending == Ending::kFailed) return Fail(index);
    if (outcome == 0) return PointMark::kDrawn;
    return outcome > 0 ? PointMark::kJustWon : PointMark::kJustLost;
  }

  // A bit for each mark of a target that the task must act on.
  static uint32_t RareMarks(Task now, bool goes_again) {
    const auto bit = [](PointMark mark) { return 1U << static_cast<uint32_t>(mark); };
    if (now == Task::kReach) return bit(PointMark::kUnreached);
    if (now == Task::kSeekWin) return bit(goes_again ? PointMark::kWon : PointMark::kLost);
    return ~bit(goes_again ? PointMark::kLost : PointMark::kWon);
  }

  PointMark Fail(uint32_t index) {
    has_failed = true;
    failed_at = index;
    return PointMark::kOpen;
  }

  // A note is nearly always there already, and then its cache line stays shared.
  static void Set(uint8_t& note) {
    if (note == 0) [[unlikely]] {
      note = 1;
    }
  }

  static void Note(const ChangeNotes& notes, const Box& box, const Point& point,
                   const ArrayMove& move) {
    const uint64_t kind = 2 * point[kTurnAxis] + (move.goes_again ? 1 : 0);
    const auto note = [&](size_t i, bool is_joint) {
      const Axis& axis = box.axes[i];
      Set(notes.pairs[i][ChangeNotes::StartOf(axis, kind, is_joint) +
                         ChangeNotes::KeyOf(axis, point[i], move.target[i])]);
    };
    if (std::has_single_bit(move.changed)) {
      note(std::countr_zero(move.changed), false);
      return;
    }
    uint64_t changed = 0;
    for (size_t i = kTurnAxis + 1; i < box.count; ++i) {
      changed |= uint64_t{point[i] != move.target[i] ? 1U : 0U} << i;
    }
    const bool is_joint = !std::has_single_bit(changed);
    if (is_joint) Set(notes.groups[changed / 2 * ChangeNotes::kKinds + kind]);
    for (; changed != 0; changed &= changed - 1) note(std::countr_zero(changed), is_joint);
  }
};

}  // namespace zermelo
