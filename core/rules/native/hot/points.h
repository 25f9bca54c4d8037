// Between lists and the coordinates that stand for them: see native/point_coding.h.

#pragma once

#include <cstddef>
#include <cstdint>

#include "core/index/box.h"
#include "core/rules/runtime/hot/outcomes.h"
#include "core/rules/runtime/hot/sequences.h"

namespace zermelo::rules {

inline Word ItemOfCoordinate(int64_t value, bool is_bool) {
  return is_bool ? Tagged(Tag::kBool, value) : Small(value);
}

inline int64_t CoordinateOfItem(Word item, bool is_bool) {
  BailUnless(is_bool ? HasTag(item, Tag::kBool) : IsImmediate(item));
  return is_bool ? Signed(NumberOf(item)) : SmallValue(item);
}

// With `is_mask`, the items are the bits of one coordinate.
inline Word ItemOfCoordinates(const int64_t* values, int64_t index, bool is_mask, bool is_bool) {
  return ItemOfCoordinate(is_mask ? values[0] >> index & 1 : values[index], is_bool);
}

inline void SetCoordinateOfItem(int64_t* values, int64_t index, Word item, bool is_mask,
                                bool is_bool) {
  const int64_t value = CoordinateOfItem(item, is_bool);
  if (!is_mask) {
    values[index] = value;
    return;
  }
  BailUnless(value == 0 || value == 1);
  values[0] = (values[0] & ~(int64_t{1} << index)) | value << index;
}

inline Object& ListOfCoordinates(Runtime& runtime, const int64_t* values, int64_t length,
                                 bool is_mask, bool is_bool, bool is_tuple) {
  Object& list = runtime.heap.New(is_tuple ? Object::Kind::kTuple : Object::Kind::kList, length);
  list.access = Object::Access::kReadOnly;
  for (int64_t i = 0; i < length; ++i)
    list.items[i] = ItemOfCoordinates(values, i, is_mask, is_bool);
  return list;
}

inline void SetCoordinatesOfList(int64_t* values, int64_t length, const Object& list, bool is_mask,
                                 bool is_bool) {
  BailUnless(Length(list) == length);
  for (int64_t i = 0; i < length; ++i)
    SetCoordinateOfItem(values, i, list.items[i], is_mask, is_bool);
}

// Of what `result` gave at a point, where the game must be over.
inline int64_t OutcomeAt(const int64_t* point, Word ending) {
  int64_t outcome = 0;
  BailUnless(SmallScoreOf(ending, point[kTurnAxis], outcome));
  return outcome;
}

}  // namespace zermelo::rules
