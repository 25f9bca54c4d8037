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

// A move has a label, points, `again` and then fields. A kMove lists those that follow the label.
inline constexpr size_t kFirstFieldInMove = 2;

struct Field {
  std::string name;
  Place place;
  DatumType type;  // Of what may be given for it on the command line.
  // Whether it may hold any value. If not, `type` says what it holds, and so how it is packed.
  bool is_general = false;
  Shape
      shape;  // Of all that a general field holds, which typed code relies on: see infer/fields.h.
  // Slots of globals.
  uint32_t start = 0;
  std::optional<uint32_t> range;       // Of the field or its items. If it is general, see bounds.h.
  std::optional<uint32_t> most_items;  // Of a list.
};

struct Parameter {
  Variable variable;
  uint32_t slot = 0;  // Holds the value as it was bound.
  Place place;
};

struct ProgramInfo {
  size_t globals = 0;

  std::vector<Parameter> parameters;
  std::vector<Field> fields;
  std::optional<uint32_t> start_parts;  // The slot of `start`, if that lists the parts of a sum.
  Traits traits;                        // Inference gives `scored` and `splits`: see traits.h.
  std::string letters;  // Of its short string literals, those likeliest to be on a board first.
  bool labels_are_ints = true;
  bool states_are_untyped = false;  // Whether a value of Kind::kMixed may be a State, or hold one.
  bool tells_bools_from_ints =
      false;  // By `is`, isinstance or type, so a field must keep them apart.
  bool names_unknown = false;
  bool names_turn = false;        // As s.turn.
  bool has_final_points = false;  // Whether it uses score(a, b).

  // Indexes of functions. Those of a position are given its fields and then the turn.
  uint32_t top_level = 0;
  uint32_t moves = 0;
  std::optional<uint32_t> result, stuck, show, canonical;
  uint32_t formula = 0;
  Shape formula_shape;
  bool formula_gives_millionths = false;
};

}  // namespace zermelo::rules
