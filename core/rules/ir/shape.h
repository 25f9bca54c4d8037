#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/game/definition.h"

namespace zermelo::rules {

enum class Kind : uint8_t {
  kNever,  // No value ever gets here. An optional kNever is the type of None.
  kBool,
  kInt,
  kIntOrBool,
  kText,
  kOutcome,
  kSet,  // Of ints, which nothing changes.
  kRange,
  kList,  // Also a tuple whose length is known only at run time.
  kTuple,
  kState,
  kMove,
  kMixed,  // Any value, which is asked what it is when it is used.
};

// A type once inference is over.
struct Shape {
  // "list[int]", "int | None".
  std::string ToString() const;

  Kind kind = Kind::kNever;
  bool optional = false;
  std::vector<Shape> items;  // One for a list, and one for each item of a tuple.
};

Shape ShapeOf(const DatumType& type);

// A range is a list of ints, and the items of `[]` are ints.
DatumType DatumTypeOf(const Shape& shape);

}  // namespace zermelo::rules
