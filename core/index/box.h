// Numbers positions in mixed radix. Kernels use this header, so it includes nothing heavy.

#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace zermelo {

// A position as a few ints, its coordinates. The first is the turn.
inline constexpr size_t kMostAxes = 32;
inline constexpr size_t kTurnAxis = 0;
using Point = std::array<int64_t, kMostAxes>;

// The values that one coordinate takes.
struct Axis {
  int64_t high() const { return low + static_cast<int64_t>(size) - 1; }
  bool Contains(int64_t value) const {
    return static_cast<uint64_t>(value) - static_cast<uint64_t>(low) < size;
  }
  // Between a value and its digit, which counts from 0 in the order of the indexes.
  uint64_t DigitOf(int64_t value) const { return is_reversed != 0 ? high() - value : value - low; }
  int64_t ValueOf(uint64_t digit) const {
    return static_cast<int64_t>(is_reversed != 0 ? high() - digit : low + digit);
  }

  int64_t low = 0;
  uint64_t size = 1;
  uint64_t stride = 1;
  uint64_t is_reversed = 0;  // Whether the index falls as the value rises.
};

// Every point whose coordinates lie in given ranges. It has no padding, so that its bytes can be
// compared. If the turn's axis has size 1, the turn is ignored.
struct Box {
  static constexpr uint64_t kOutside = UINT64_MAX;

  uint64_t IndexOf(const Point& point) const {
    uint64_t index = has_turn() ? point[kTurnAxis] * axes[kTurnAxis].stride : 0;
    for (size_t i = kTurnAxis + 1; i < count; ++i) {
      if (!axes[i].Contains(point[i])) return kOutside;
      index += axes[i].DigitOf(point[i]) * axes[i].stride;
    }
    return index;
  }

  Point PointOf(uint64_t index) const {
    Point point{};
    for (size_t i = 0; i < count; ++i)
      point[i] = axes[i].ValueOf(index / axes[i].stride % axes[i].size);
    return point;
  }

  bool has_turn() const { return axes[kTurnAxis].size > 1; }

  std::array<Axis, kMostAxes> axes;
  uint64_t count = 0;  // Of its axes.
  uint64_t size = 1;   // Of its points.
};

}  // namespace zermelo
