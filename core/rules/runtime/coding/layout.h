#pragma once

#include <atomic>
#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/base/array.h"
#include "core/game/game.h"
#include "core/rules/ir/program.h"
#include "core/rules/runtime/coding/field_pattern.h"
#include "core/rules/runtime/hot/bits.h"
#include "core/rules/runtime/hot/field_layout.h"
#include "core/rules/runtime/hot/runtime.h"

namespace zermelo::rules {

// The part of a FieldLayout that is not plain data.
struct FieldBounds {
  const Field* field = nullptr;
  Integer low, high;  // Of the int, or of each item, if that is bounded. `high` is excluded.
};

// How the positions of one game are packed: see hot/field_layout.h. It stays where it is.
class Layout {
 public:
  // Reads the bounds from the globals that the class statement has set. Throws Error if one is bad.
  Layout(std::span<const Field> fields, std::span<const Word> globals);
  Layout(const Layout&) = delete;
  Layout& operator=(const Layout&) = delete;

  // Makes the FieldPatterns, once the top level's values are permanent. Nothing is packed before
  // this.
  void Observe(Runtime& runtime);

  // For native code: the same bits, for the positions whose first lists, tuples and strings of
  // varying size are as long as at the start, with items as small. It has those as fixed lists.
  const Layout& with_usual_shapes() const { return *usual_; }
  // Whether there is such a layout, and it has suited every position that has been unpacked.
  bool keeps_usual_shapes() const { return keeps_usual_shapes_.load(std::memory_order_relaxed); }

  size_t field_count() const { return fields_.size(); }
  const FieldLayout& field(size_t index) const { return fields_[index].front(); }
  // The same, followed by the layouts of its items.
  std::span<const FieldLayout> nested(size_t index) const { return fields_[index]; }

  const std::optional<FieldPattern>& pattern(size_t index) const { return patterns_[index]; }

  size_t position_words() const { return varies_ ? 0 : fixed_words(); }
  size_t fixed_bits() const { return fixed_bits_; }
  size_t fixed_words() const { return WordsFor(fixed_bits_); }
  Storage storage() const;

  // Sets a value for each field and then the turn.
  void Unpack(PositionView position, Runtime& runtime, Word* state) const;

  // Appends a position to `out`. Where `values` has kUnset, the field is as in `from`, which
  // unpacks to `kept`. Throws Fault for a value out of bounds.
  void Pack(const Word* values, int turn, Runtime& runtime, Array<uint64_t>& out,
            PositionView from = {}, const Word* kept = nullptr) const;

 private:
  Layout() = default;

  void FindUsualShapes(Runtime& runtime);
  std::vector<FieldLayout> UsualShapeOf(size_t index, Runtime& runtime) const;
  void NoteShapes(PositionView position) const;

  std::deque<FieldBounds> bounds_;
  std::vector<std::vector<FieldLayout>> fields_;
  std::vector<std::optional<FieldPattern>> patterns_;
  size_t fixed_bits_ = 1;
  bool varies_ = false;
  std::unique_ptr<Layout> usual_;
  mutable std::atomic<bool> keeps_usual_shapes_ = false;
};

// Any value as the type that the field holds. Throws Fault if it cannot be.
Word ConvertForField(Runtime& runtime, const Field& field, Word value);
// Throws Fault unless the value, as a general field gives it back, has the field's Shape.
void CheckShapeOfField(const Runtime& runtime, const Field& field, Word value);
// A routine: as ConvertForField, with its bounds checked too.
Word Store(Runtime& runtime, Word value, Word field);

}  // namespace zermelo::rules
