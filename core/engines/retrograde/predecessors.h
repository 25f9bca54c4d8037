// Finds the points from which a move could lead to a given one, with no edges and no rules for
// taking moves back. While the moves are made forwards, each notes the old and the new value of
// every coordinate that it changes. Undoing the noted changes then gives all true predecessors, and
// some false ones.

#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/base/array.h"
#include "core/kernels/retrograde.h"

namespace zermelo {

class Predecessors {
 public:
  // REQUIRES: the box has at most ChangeNotes::kMostNotedAxes, none reversed, and outlives this.
  Predecessors(const Box& box, Budget& budget);

  static double BytesFor(const Box& box);

  // For the kernel to write to.
  ChangeNotes notes();
  // Takes the notes in. Gives roughly how many candidates a point then has.
  double Read();

  // Calls `visit(index)` for each candidate, by a move that goes again or by one that does not.
  template <typename Visit>
  void ForEach(uint32_t index, bool goes_again, Visit visit) const {
    const Axis& turns = box_.axes[kTurnAxis];
    const uint32_t turn = box_.has_turn() ? DigitOf(index, turns) : 0;
    const uint32_t mover = box_.has_turn() && !goes_again ? 1 - turn : turn;
    const Kind& kind = kinds_[2 * mover + (goes_again ? 1 : 0)];
    const auto base = static_cast<uint32_t>(index + (uint64_t{mover} - turn) * turns.stride);
    for (const Undoing& alone : kind.alone) alone.ForEach(base, visit);
    for (const std::vector<Undoing>& group : kind.groups) ForEachJointly(group, 0, base, visit);
  }

  bool has_moves(bool goes_again) const {
    return kinds_[goes_again ? 1 : 0].is_used() || kinds_[goes_again ? 3 : 2].is_used();
  }

 private:
  static uint32_t DigitOf(uint32_t index, const Axis& axis) {
    return index / static_cast<uint32_t>(axis.stride) % static_cast<uint32_t>(axis.size);
  }

  // One table of notes: what to add to a digit, for each digit or for all alike.
  struct Steps {
    std::vector<uint32_t> starts;
    std::vector<uint32_t> steps;  // They wrap round, to go down.
  };

  struct Undoing {
    template <typename Visit>
    void ForEach(uint32_t index, Visit& visit) const {
      const uint32_t digit = DigitOf(index, *axis);
      const uint32_t row = table->starts.size() > 2 ? digit : 0;
      const auto size = static_cast<uint32_t>(axis->size);
      const auto stride = static_cast<uint32_t>(axis->stride);
      const uint32_t* end = table->steps.data() + table->starts[row + 1];
      for (const uint32_t* step = table->steps.data() + table->starts[row]; step != end; ++step) {
        if (digit + *step < size) visit(index + *step * stride);
      }
    }

    const Axis* axis;
    const Steps* table;
  };

  struct Kind {
    bool is_used() const { return !alone.empty() || !groups.empty(); }

    std::vector<Undoing> alone;
    std::vector<std::vector<Undoing>> groups;
  };

  template <typename Visit>
  static void ForEachJointly(const std::vector<Undoing>& group, size_t done, uint32_t index,
                             Visit& visit) {
    if (done == group.size()) {
      visit(index);
      return;
    }
    auto rest = [&](uint32_t next) { ForEachJointly(group, done + 1, next, visit); };
    group[done].ForEach(index, rest);
  }

  Undoing ReadTable(size_t axis, size_t kind, bool is_joint);

  const Box& box_;
  std::vector<Array<uint8_t>> pairs_;
  Array<uint8_t> groups_;
  std::vector<Steps> tables_;
  MemoryCharge charge_;
  std::array<Kind, ChangeNotes::kKinds> kinds_;
};

}  // namespace zermelo
