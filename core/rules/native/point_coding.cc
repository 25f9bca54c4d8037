#include "core/rules/native/point_coding.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "core/rules/native/hot/points.h"

namespace zermelo::rules {
namespace {

using FieldKind = FieldCoordinates::Kind;

constexpr size_t kMostMaskBits = 40;

bool IsNear(int64_t value) { return value > -kFarthestCoordinate && value < kFarthestCoordinate; }

std::optional<int64_t> CoordinateOf(Word item, bool is_bool) {
  if (is_bool ? !HasTag(item, Tag::kBool) : !IsImmediate(item)) return std::nullopt;
  const int64_t value = CoordinateOfItem(item, is_bool);
  return IsNear(value) ? std::optional(value) : std::nullopt;
}

// Of an int field, or of the items of a field.
Coordinates::Range DeclaredRange(const FieldLayout& layout) {
  if (layout.is_bool) return {0, 1};
  const auto near = [&](const Integer& bound) {
    const bool is_known = layout.is_bounded && bound.is_small() && IsNear(bound.small());
    return is_known ? std::optional(bound.small()) : std::nullopt;
  };
  return {near(layout.bounds->low), near(layout.bounds->high - 1)};
}

// What a sample shows of one field.
struct FieldSurvey {
  // Returns false if the value has no coordinates.
  bool Add(FieldKind kind, Word value) {
    if (kind == FieldKind::kSet) members |= value >> 2;
    if (kind != FieldKind::kList) return kind == FieldKind::kNumber || IsSmallSet(value);
    if (!IsListOrTuple(value) || ObjectOf(value).subclass != Class::kObject) return false;
    const bool is_one = Is(value, Object::Kind::kTuple);
    if (is_tuple.emplace(is_tuple.value_or(is_one)) != is_one) return false;
    for (const Word item : ItemsOf(value)) has_only_bits &= item == Small(0) || item == Small(1);
    return length.emplace(length.value_or(ObjectOf(value).size)) == ObjectOf(value).size;
  }

  uint64_t members = 0;
  std::optional<size_t> length;
  std::optional<bool> is_tuple;
  bool has_only_bits = true;
};

std::optional<FieldKind> KindOfField(const FieldLayout& layout, const Word* globals) {
  const Field& field = *layout.bounds->field;
  if (field.is_general) {
    const Shape& shape = field.shape;
    const bool is_row = shape.kind == Kind::kList && !shape.optional && !shape.items[0].optional &&
                        (shape.items[0].kind == Kind::kInt || shape.items[0].kind == Kind::kBool);
    const bool has_bounds = field.range && globals[*field.range] != kNone;
    return is_row && !has_bounds ? std::optional(FieldKind::kList) : std::nullopt;
  }
  if (layout.is_int()) return FieldKind::kNumber;
  if (layout.is_set()) return FieldKind::kSet;
  const DatumType& type = field.type;
  const bool is_flat = type.list_depth() == 1 && type.items[0].is_number();
  return is_flat ? std::optional(FieldKind::kList) : std::nullopt;
}

// Sets all but the kind and the first axis, and gives the range of each of its axes.
std::optional<Coordinates::Range> Describe(const FieldLayout& layout, const FieldSurvey& seen,
                                           FieldCoordinates& field) {
  if (field.kind == FieldKind::kNumber) {
    field.is_bool = layout.is_bool;
    return DeclaredRange(layout);
  }
  const Field& declared = *layout.bounds->field;
  const Coordinates::Range items =
      declared.is_general ? Coordinates::Range() : DeclaredRange(layout.item());
  size_t length = seen.length.value_or(0);
  if (field.kind == FieldKind::kSet) {
    field.least = static_cast<uint8_t>(seen.members == 0 ? 0 : std::countr_zero(seen.members));
    length = std::bit_width(seen.members >> field.least);
    field.is_mask = true;
  } else {
    field.is_general = declared.is_general;
    field.is_tuple = seen.is_tuple.value_or(false);
    field.is_bool =
        field.is_general ? declared.shape.items[0].kind == Kind::kBool : layout.item().is_bool;
    const bool allows_bits = items.low.value_or(0) <= 0 && items.high.value_or(1) >= 1;
    field.is_mask = field.is_bool || (seen.has_only_bits && allows_bits);
  }
  if (length > kMostMaskBits) return std::nullopt;
  field.length = static_cast<uint8_t>(length);
  return field.is_mask ? Coordinates::Range{0, (int64_t{1} << length) - 1, true} : items;
}

// Takes away the field's axis.
PointCoding WithDerived(PointCoding coding, size_t index, AffineSum sum) {
  const size_t axis = coding.fields[index].first_axis;
  coding.fields[index].kind = FieldKind::kDerived;
  coding.least_derived = coding.ranges[axis].low.value_or(-kFarthestCoordinate);
  coding.greatest_derived = coding.ranges[axis].high.value_or(kFarthestCoordinate);
  coding.ranges.erase(coding.ranges.begin() + Signed(axis));
  for (size_t i = index + 1; i < coding.fields.size(); ++i) --coding.fields[i].first_axis;
  for (AffineSum::Term& term : sum.terms) term.axis -= term.axis > axis ? 1 : 0;
  coding.derived = std::move(sum);
  return coding;
}

// A sum is fitted to some of the sample, and must then hold for all of it.
PointCoding DeriveAField(PointCoding coding, const Layout& layout, const MoveList& sample,
                         Runtime& runtime) {
  constexpr size_t kLeastFitted = 32;
  constexpr size_t kMostFitted = 1024;
  if (coding.fields.size() < 2 || sample.size() < kLeastFitted) return coding;
  std::vector<Word> state(layout.field_count() + 1);
  const auto read = [&](const PointCoding& by, size_t at, Point& point) {
    runtime.heap.Clear();
    layout.Unpack(sample.target(at), runtime, state.data());
    return by.Read(state, point);
  };
  std::vector<Point> points(std::min(sample.size(), kMostFitted));
  for (size_t i = 0; i < points.size(); ++i) {
    if (!read(coding, i * sample.size() / points.size(), points[i])) return coding;
  }
  std::vector<size_t> mask_bits(coding.ranges.size());
  for (const FieldCoordinates& field : coding.fields) {
    if (field.is_mask) mask_bits[field.first_axis] = field.length;
  }
  for (size_t i = coding.fields.size(); i-- > 0;) {
    if (coding.fields[i].kind != FieldKind::kNumber || coding.fields[i].is_bool) continue;
    std::optional<AffineSum> sum = AffineSum::Fit(points, coding.fields[i].first_axis, mask_bits);
    if (!sum) continue;
    PointCoding smaller = WithDerived(coding, i, *std::move(sum));
    Point point{};
    size_t at = 0;
    while (at < sample.size() && read(smaller, at, point)) ++at;
    if (at == sample.size()) return smaller;
  }
  return coding;
}

}  // namespace

std::optional<PointCoding> PointCoding::For(const Layout& layout, const MoveList& sample,
                                            Runtime& runtime) {
  PointCoding coding = {.ranges = {{0, 1}}};
  bool has_collections = false;
  for (size_t i = 0; i < layout.field_count(); ++i) {
    const std::optional<FieldKind> kind = KindOfField(layout.field(i), runtime.globals);
    if (!kind) return std::nullopt;
    coding.fields.push_back({.kind = *kind});
    has_collections = has_collections || kind != FieldKind::kNumber;
  }
  std::vector<FieldSurvey> seen(layout.field_count());
  std::vector<Word> state(layout.field_count() + 1);
  for (size_t at = 0; has_collections && at < sample.size(); ++at) {
    runtime.heap.Clear();
    layout.Unpack(sample.target(at), runtime, state.data());
    for (size_t i = 0; i < seen.size(); ++i) {
      if (!seen[i].Add(coding.fields[i].kind, state[i])) return std::nullopt;
    }
  }
  for (size_t i = 0; i < seen.size(); ++i) {
    FieldCoordinates& field = coding.fields[i];
    const std::optional<Coordinates::Range> range = Describe(layout.field(i), seen[i], field);
    if (!range || coding.ranges.size() + field.axes() > kMostAxes) return std::nullopt;
    field.first_axis = static_cast<uint8_t>(coding.ranges.size());
    coding.ranges.insert(coding.ranges.end(), field.axes(), *range);
  }
  if (coding.ranges.size() == 1) return std::nullopt;
  return DeriveAField(std::move(coding), layout, sample, runtime);
}

bool PointCoding::Read(std::span<const Word> state, Point& point) const {
  point[kTurnAxis] = SmallValue(state.back());
  std::optional<Word> given;  // To the derived field.
  for (size_t i = 0; i < fields.size(); ++i) {
    const FieldCoordinates& field = fields[i];
    if (field.kind == FieldKind::kDerived) {
      given = state[i];
      continue;
    }
    int64_t* values = &point[field.first_axis];
    if (field.kind == FieldKind::kSet) {
      *values = Signed(state[i] >> 2 >> field.least);
      if ((static_cast<Word>(*values) << 2 << field.least | kEmptySet) != state[i]) return false;
      continue;
    }
    const bool is_list = field.kind == FieldKind::kList;
    if (is_list && !IsSequenceOfKind(ObjectOf(state[i]), field.is_tuple)) return false;
    const std::span<const Word> items = is_list ? ItemsOf(state[i]) : state.subspan(i, 1);
    if (is_list && items.size() != field.length) return false;
    if (field.is_mask) *values = 0;
    for (size_t at = 0; at < items.size(); ++at) {
      const std::optional<int64_t> value = CoordinateOf(items[at], field.is_bool);
      if (!value || (field.is_mask && *value != 0 && *value != 1)) return false;
      SetCoordinateOfItem(values, Signed(at), items[at], field.is_mask, field.is_bool);
    }
  }
  return !given || CoordinateOf(*given, /*is_bool=*/false) == derived.At(point);
}

void PointCoding::Write(const Point& point, Runtime& runtime, std::span<Word> state) const {
  state.back() = Small(point[kTurnAxis]);
  for (size_t i = 0; i < fields.size(); ++i) {
    const FieldCoordinates& field = fields[i];
    const int64_t* values = point.data() + field.first_axis;
    if (field.kind == FieldKind::kDerived) {
      state[i] = Small(std::clamp(derived.At(point), least_derived, greatest_derived));
    }
    if (field.kind == FieldKind::kNumber) state[i] = ItemOfCoordinate(*values, field.is_bool);
    if (field.kind == FieldKind::kSet) state[i] = *values << 2 << field.least | kEmptySet;
    if (field.kind == FieldKind::kList) {
      state[i] = WordOf(ListOfCoordinates(runtime, values, field.length, field.is_mask,
                                          field.is_bool, field.is_tuple));
    }
  }
}

}  // namespace zermelo::rules
