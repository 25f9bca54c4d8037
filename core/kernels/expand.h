// Lists the moves of many positions, into flat arrays.

#pragma once

#include <cstddef>
#include <cstdint>

#include "core/kernels/kernel.h"

namespace zermelo {

// Positions that lie end to end.
struct PackedList {
  Packed operator[](size_t i) const {
    if (width != 0) return {words + i * width, width};
    return {words + starts[i], starts[i + 1] - starts[i]};
  }
  // Without the first `skipped`.
  PackedList From(size_t skipped) const {
    if (width != 0) return {words + skipped * width, nullptr, width, count - skipped};
    return {words, starts + skipped, 0, count - skipped};
  }

  const uint64_t* words = nullptr;
  const size_t* starts = nullptr;  // Of each in `words`, and of the end. Only if `width` is 0.
  size_t width = 0;
  size_t count = 0;
};

// Stops early, before a position whose moves do not fit. It can go on once there is more room.
struct ExpandJob {
  static constexpr Kernel kKernel = Kernel::kExpand;

  // A PackedList that is being written, with the width of the rules.
  struct Output {
    Packed At(size_t i, size_t width) const { return PackedList{words, starts, width}[i]; }
    // Sets item i, which follows those before it, unless that would take more than `most` words.
    bool Put(size_t i, Packed position, size_t width, size_t most) const {
      const size_t start = width != 0 ? i * width : starts[i];
      const size_t size = width != 0 ? width : position.size;
      if (start + size > most) return false;
      for (size_t word = 0; word < size; ++word) words[start + word] = position.words[word];
      if (width == 0) starts[i + 1] = start + size;
      return true;
    }

    uint64_t* words = nullptr;
    size_t* starts = nullptr;  // The first is 0.
  };

  template <typename Rules>
  void Run(Rules& rules) {
    const ExpandJob job = *this;  // The compiler can tell that no store changes a copy.
    const size_t width = rules.words();
    const bool is_scored = rules.is_scored();
    const Output made = rules.has_symmetry() ? job.unmerged : job.targets;
    size_t end = job.move_starts[job.done];
    for (size_t i = job.done; i < job.positions.count; done = ++i) {
      const Packed position =
          width != 0 ? Packed{job.positions.words + i * width, width} : job.positions[i];
      const size_t first = end;
      int64_t outcome = 0;
      if (!rules.has_result() || !rules.Result(position, outcome, job.gives_unknown)) {
        bool fits = true;
        rules.Moves(position, [&](Packed target, int64_t gain) {
          fits = made.Put(end, target, width, job.room);
          if (!fits) return false;
          if (is_scored) job.points[end] = gain;
          ++end;
          return true;
        });
        for (size_t move = first; rules.has_symmetry() && fits && move < end; ++move) {
          fits = job.targets.Put(move, rules.Canonical(made.At(move, width)), width, job.room);
        }
        if (!fits) return;
        if (end == first) outcome = rules.Stuck(position, job.gives_unknown);
      }
      job.outcomes[i] = outcome;
      job.move_starts[i + 1] = end;
    }
  }

  PackedList positions;
  bool gives_unknown = false;  // As an ending with kUnknownOutcome.
  size_t done = 0;             // How many of them have been expanded.

  // For each position. One that has no moves is an ending.
  size_t* move_starts = nullptr;  // The first is 0, and one more follows the last.
  int64_t* outcomes = nullptr;

  // For each move. There is space for `room` words, and for as many moves.
  size_t room = 0;
  Output targets;             // Canonical.
  Output unmerged;            // As the rules give them, if there is a symmetry.
  int64_t* points = nullptr;  // If the game is scored.
};

}  // namespace zermelo
