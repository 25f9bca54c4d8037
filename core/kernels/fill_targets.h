#pragma once

#include <cstddef>
#include <cstdint>

#include "core/kernels/array_kernel.h"

namespace zermelo {

// What an array holds for a point, unless it is a value.
inline constexpr uint64_t kNotYetKnown = 0;
inline constexpr uint64_t kNeverKnown = 1;

// An array of unsigned codes, each of 1, 2, 4 or 8 bytes. Compiled code reads and writes them
// plainly, since LLVM would move nothing past an atomic access.
struct CodeArray {
  uint64_t operator[](uint64_t index) const {
    if (bytes == 1) return static_cast<const uint8_t*>(data)[index];
    if (bytes == 2) return static_cast<const uint16_t*>(data)[index];
    if (bytes == 4) return static_cast<const uint32_t*>(data)[index];
    return static_cast<const uint64_t*>(data)[index];
  }
  void Set(uint64_t index, uint64_t code) const {
    if (bytes == 1) static_cast<uint8_t*>(data)[index] = static_cast<uint8_t>(code);
    if (bytes == 2) static_cast<uint16_t*>(data)[index] = static_cast<uint16_t>(code);
    if (bytes == 4) static_cast<uint32_t*>(data)[index] = static_cast<uint32_t>(code);
    if (bytes == 8) static_cast<uint64_t*>(data)[index] = code;
  }

  // The index may be any.
  void Prefetch(uint64_t index) const {
    const uintptr_t address = reinterpret_cast<uintptr_t>(data) + index * bytes;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): a pointer may not be taken out of its array.
    __builtin_prefetch(reinterpret_cast<const void*>(address));
  }

  // A signed value is stored with this added.
  uint64_t bias() const { return uint64_t{1} << (8 * bytes - 1); }
  // The greatest size that it may have.
  int64_t most() const { return static_cast<int64_t>(bytes == 8 ? bias() / 2 : bias()) - 2; }

  void* data = nullptr;
  uint64_t bytes = 1;
};

// The targets of an ArrayProgression, or one part of each. A step may wrap round, to go down.
struct TargetLine {
  uint64_t index, step;
  uint64_t row, row_step;
};

// The array as one point's moves see it. See FillJob. It names the rules, so that their form is a
// constant in a sink even before that is inlined.
template <typename Rules>
struct FillTargets {
  static const ArrayForm& form() { return Rules::form(); }
  CodeArray array() const { return {codes, form().value_bytes}; }

  // Each gives false if a target's value can never be used.
  bool Locate(const ArrayMove& move) {
    if (!MayUse(move)) return false;
    last = move.index;
    if (form().is_compact != 0) last -= left_out[RowOf(move.index)];
    return true;
  }
  bool Locate(const ArrayProgression::Terms& terms, TargetLine& line) const {
    const auto& [first, second, end] = terms;
    line = {first.index, second.index - first.index, 0, 0};
    if (form().is_compact != 0) {
      line.row = RowOf(first.index);
      line.row_step = RowOf(second.index) - line.row;
    }
    return MayUse(first) && MayUse(end);
  }

  uint64_t PlaceOn(const TargetLine& line, uint64_t term) const {
    const uint64_t at = line.index + term * line.step;
    return form().is_compact != 0 ? at - left_out[line.row + term * line.row_step] : at;
  }

  // REQUIRES: the form is compact, and so has its numbers as constants.
  static uint64_t RowOf(uint64_t at) {
    return at / (form().box.axes[form().inner].size * form().box.axes[kTurnAxis].size);
  }

  bool MayUse(const ArrayMove& move) const {
    return (form().is_monotone != 0 || move.index < index) &&
           (form().is_compact == 0 || form().IsWithinLimits(move.target));
  }

  void* codes;
  const uint64_t* left_out;
  uint64_t index = 0;  // Of the point.
  uint64_t last = 0;   // The place in the array of the last target.
};

}  // namespace zermelo
