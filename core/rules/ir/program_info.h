// All that is known of a program apart from its code. Inference finds it, and the IR keeps it.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/game/definition.h"
#include "core/rules/ir/shape.h"
#include "core/rules/syntax/source.h"

namespace zermelo::rules {

struct Field {
  std::string name;
  Place place;
  DatumType type;
  // Slots of globals.
  uint32_t start = 0;
  std::optional<uint32_t> range;       // Of the field, or of its items.
  std::optional<uint32_t> most_items;  // Of a list.
};

struct Parameter {
  Variable variable;
  uint32_t slot = 0;  // Holds the value as it was bound.
};

struct ProgramInfo {
  std::vector<Shape> shapes;
  size_t globals = 0;

  std::vector<Parameter> parameters;
  std::vector<Field> fields;
  std::optional<uint32_t> start_parts;  // The slot of `start`.
  Traits traits;                        // Inference gives `scored` and `splits`: see traits.h.
  bool labels_are_ints = true;

  // Indexes of functions. Those of a position are given its fields and then the turn.
  uint32_t top_level = 0;
  uint32_t moves = 0;
  std::optional<uint32_t> result, stuck, show, canonical;
  uint32_t formula = 0;
  Shape formula_shape;
  bool formula_gives_millionths = false;
};

}  // namespace zermelo::rules
