// How a State is seen as a Point. An int or a bool is one coordinate, and so is a set of small
// ints, as a mask. A list or a tuple must keep its length. It is one coordinate for each item, or a
// mask if its items are all 0 or 1. One int may have none, if it follows from the rest.

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/game/coordinates.h"
#include "core/game/move_list.h"
#include "core/index/affine_sum.h"
#include "core/rules/runtime/coding/layout.h"

namespace zermelo::rules {

inline constexpr int64_t kFarthestCoordinate = int64_t{1} << 61;

// It has no padding, so that its bytes can be compared.
struct FieldCoordinates {
  enum class Kind : uint8_t { kNumber, kSet, kList, kDerived };

  size_t axes() const {
    if (kind == Kind::kDerived) return 0;
    return kind == Kind::kList && !is_mask ? length : 1;
  }

  Kind kind = Kind::kNumber;
  bool is_bool = false;  // It, or each item.
  bool is_mask = false;
  bool is_tuple = false;
  bool is_general = false;  // Such a field does not make a list of a tuple.
  uint8_t first_axis = 0;
  uint8_t length = 0;  // Of a list, or of a set's mask.
  uint8_t least = 0;   // The member that is a set's lowest bit.
};

struct PointCoding {
  // One that suits all the targets in `sample`, if there is any.
  static std::optional<PointCoding> For(const Layout& layout, const MoveList& sample,
                                        Runtime& runtime);

  // `state` has a value for each field, and then the turn. Read returns false if it does not suit.
  bool Read(std::span<const Word> state, Point& point) const;
  void Write(const Point& point, Runtime& runtime, std::span<Word> state) const;

  std::vector<FieldCoordinates> fields;
  std::vector<Coordinates::Range> ranges;
  // Of the field that is kDerived, if there is one.
  AffineSum derived;
  int64_t least_derived = 0;
  int64_t greatest_derived = 0;
};

}  // namespace zermelo::rules
