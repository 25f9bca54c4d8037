#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "zermelo/v1/result.pb.h"

namespace zermelo::client {

// The cells of a sweep over one or two ranges, kept in order to be drawn.
class Chart {
 public:
  static constexpr size_t kMostCells = 1'000'000;
  // Of values that are not numbers: more could not be told apart in grey.
  static constexpr size_t kMostKinds = 6;
  static constexpr uint32_t kUnknown = UINT32_MAX;
  // The `distance` of a draw, which as -1 would look like the shortest game.
  static constexpr uint32_t kDraw = kUnknown - 1;

  struct Axis {
    std::string name;
    int64_t first = INT64_MAX;
    int64_t last = INT64_MIN;

    int64_t size() const { return last < first ? 0 : last - first + 1; }
  };

  struct Point {
    std::array<int64_t, 2> at;
    uint32_t value;  // In values(), or kUnknown or kDraw.

    bool has_value() const { return value < kDraw; }
  };

  // Both throw Error for what cannot be drawn. `user`, such as "--plot", is named in the message.
  Chart(const v1::SweepHeading& heading, std::string user);
  void Add(const v1::Cell& cell);
  // Throws Error if it cannot hold that many cells.
  void RequireRoom(double cells) const;

  // How many cells fit between the ends of the axes.
  double area() const;

  const std::vector<Axis>& axes() const { return axes_; }
  const std::vector<Point>& points() const { return points_; }  // In the sweep's order.
  const std::string& value_name() const { return value_name_; }
  // Distinct. Outcomes and truth values have theirs all there, in a fixed order.
  const std::vector<std::string>& values() const { return values_; }
  bool is_numeric() const { return is_numeric_; }

 private:
  int64_t Extend(Axis& axis, const std::string& coordinate) const;
  uint32_t IdOf(const std::string& value);

  std::string user_;
  std::vector<Axis> axes_;
  std::string value_name_;
  bool is_numeric_;
  std::vector<std::string> values_;
  absl::flat_hash_map<std::string, uint32_t> ids_;
  std::vector<Point> points_;
};

}  // namespace zermelo::client
