#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "core/game/datum.h"
#include "core/game/position.h"

namespace zermelo {

// Two numbers that sum a field's value up. In many games one of them only goes one way.
struct FieldTotals {
  int64_t sum = 0;  // Of all the ints, bools and characters in it. It may have wrapped round.
  int64_t count =
      0;  // An int's set bits, a set's members, or else the items that are not 0 or None.
};

// Reads the fields of one position after another. Each thread has its own.
class FieldReader {
 public:
  virtual ~FieldReader() = default;

  // The rest are about this position.
  virtual void MoveTo(PositionView position) = 0;

  virtual Datum Value(size_t field) = 0;
  // Nothing unless it is an int or a bool. It may also be nothing for one beyond 62 bits.
  virtual std::optional<int64_t> Int(size_t field) = 0;
  // A game may leave them 0.
  virtual FieldTotals Totals(size_t /*field*/) { return {}; }
};

}  // namespace zermelo
