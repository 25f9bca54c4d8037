// Each range of the grid has a counter, and the last turns fastest. The ends of a range may depend
// on the ranges before it, so after a carry the later counters are rewound in order, and one that
// turns out empty carries again. The value of an axis is computed when it is first asked for, and
// forgotten when a counter that it may depend on moves.

#include "core/query/sweep/cursor.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "core/base/error.h"

namespace zermelo {
namespace {

// Such a value needs no conversion and holds no items, which saves much of a quick cell's time.
bool IsSmallInt(const Datum& value) {
  return value.kind == Datum::Kind::kInt && value.number.is_small();
}

}  // namespace

Cursor::Cursor(const Grid& grid, Budget& budget, Budget& cell_budget)
    : grid_(grid), budget_(budget), items_(grid.axes().size()), counters_(grid.ranges().size()) {
  for (const Grid::Axis& axis : grid.axes()) {
    if (axis.role == Role::kField)
      field_axes_.emplace_back(values_.size(), &fields_[axis.variable.name]);
    values_.push_back(axis.constant);
    for_ranges_.emplace_back();
    for_cells_.emplace_back();
    for (const Formula& formula : axis.formulas) {
      for_ranges_.back().emplace_back(formula, budget);
      if (!axis.is_range()) for_cells_.back().emplace_back(formula, cell_budget);
    }
  }
}

// Moves on by one in the first `ranges` ranges, and starts the others again.
bool Cursor::Turn(size_t ranges) {
  if (ended_) return false;
  bool is_new_run = run_ == 0;
  bool is_new_family = is_new_run;
  set_ = is_new_run ? 0 : ranges;
  for (bool must_carry = !is_new_run; must_carry || set_ < counters_.size();) {
    budget_.Poll();
    if (!must_carry) {
      Rewind(set_);
      must_carry = counters_[set_].size == 0;
      if (!must_carry) Forget(set_++);
    } else if (set_ == 0) {
      ended_ = true;
      return false;
    } else if (RangeCounter& counter = counters_[set_ - 1]; ++counter.offset < counter.size) {
      must_carry = false;
      is_new_run = is_new_run || set_ <= grid_.outer_ranges();
      is_new_family = is_new_family || set_ <= grid_.family_ranges();
      Forget(set_ - 1);
    } else {
      --set_;
    }
  }
  if (is_new_run) ++run_;
  if (is_new_family) ++family_;
  return true;
}

bool Cursor::Skip(uint64_t cells) {
  // Cells that differ only in the last range are passed at one go, unless each is a run.
  const bool can_leap = grid_.outer_ranges() < counters_.size();
  while (cells > 0) {
    if (!Next()) return false;
    --cells;
    if (!can_leap) continue;
    RangeCounter& counter = counters_.back();
    const uint64_t leap = std::min<uint64_t>(cells, counter.size - 1 - counter.offset);
    counter.offset += static_cast<int64_t>(leap);
    cells -= leap;
  }
  return true;
}

bool Cursor::NextAfter(const Mark& mark) {
  if (mark.empty()) return Next();
  for (; set_ + 1 < mark.size(); Forget(set_++)) {
    if (set_ < counters_.size()) Rewind(set_);
    if (set_ == counters_.size() || mark[set_] < 0 || mark[set_] >= counters_[set_].size) {
      throw Error(Reason::kBadRequest, "the piece is not of this sweep");
    }
    counters_[set_].offset = mark[set_];
  }
  run_ = 1;
  const bool has_cell = Turn(set_);
  run_ = family_ = 1;
  return has_cell;
}

void Cursor::Seek(const Offsets& offsets) {
  ended_ = false;
  run_ = std::max<uint64_t>(run_, 1);
  size_t same = 0;
  while (same < std::min(set_, offsets.size()) && counters_[same].offset == offsets[same]) ++same;
  const size_t rewound = std::min(set_, same + 1);
  for (set_ = same; set_ < offsets.size(); Forget(set_++)) {
    if (set_ >= rewound) Rewind(set_);
    counters_[set_].offset = offsets[set_];
  }
}

Offsets Cursor::offsets() const {
  Offsets all;
  for (const RangeCounter& counter : counters_) all.push_back(counter.offset);
  return all;
}

int64_t Cursor::LastOffset(size_t rank, const Mark& through) {
  if (rank == set_) Rewind(rank);
  bool is_cut = rank + 1 < through.size();
  for (size_t i = 0; i < rank; ++i) is_cut = is_cut && counters_[i].offset == through[i];
  return std::min(counters_[rank].size - 1, is_cut ? through[rank] : kMarkEnd);
}

bool Cursor::HasFewerCells(size_t ranges, int64_t cells) const {
  return ranges == counters_.size() || (ranges + 1 == counters_.size() &&
                                        counters_.back().size - counters_.back().offset < cells);
}

Mark Cursor::MarkAfter(size_t ranges) const {
  Mark mark(ranges + 1, kMarkEnd);
  for (size_t rank = 0; rank < ranges; ++rank) mark[rank] = counters_[rank].offset;
  return mark;
}

bool Cursor::IsPast(const Mark& mark) const {
  for (size_t rank = 0; rank + 1 < mark.size() && rank < counters_.size(); ++rank) {
    if (counters_[rank].offset != mark[rank]) return counters_[rank].offset > mark[rank];
  }
  return mark.empty();
}

void Cursor::Rewind(size_t rank) {
  const size_t axis = grid_.ranges()[rank];
  const Integer first = EndOf(axis, 0);
  const Integer size = EndOf(axis, 1) - first + 1;
  if (size > 0 && !size.is_small()) {
    throw Error(Reason::kLimitPassed, fmt::format("the range of {} has 2^63 values or more",
                                                  grid_.variables()[axis].name));
  }
  counters_[rank] = {first, size > 0 ? size.small() : 0};
}

Integer Cursor::EndOf(size_t axis, size_t end) {
  Datum value = Evaluate(axis, end, for_ranges_);
  if (IsSmallInt(value)) return std::move(value.number);
  return ConvertSetting({"an end of the range of " + grid_.variables()[axis].name}, value).number;
}

void Cursor::Forget(size_t rank) {
  const size_t range = grid_.ranges()[rank];
  if (values_[range] && values_[range]->kind == Datum::Kind::kInt) {
    values_[range]->number = counters_[rank].value();
  } else {
    values_[range].reset();
  }
  for (size_t later = range + 1; later < values_.size(); ++later) {
    if (!grid_.axes()[later].follows[range]) continue;
    values_[later].reset();
    items_[later] = 0;
  }
}

Datum Cursor::Evaluate(size_t axis, size_t formula, Evaluators& evaluators) {
  return evaluators[axis][formula].Evaluate(
      [&](size_t earlier) -> const Datum& { return ValueOf(earlier, evaluators); },
      []() -> const Game& { throw std::logic_error("a setting has no game"); });
}

double Cursor::fraction() const {
  double rest = 1;
  for (size_t rank = counters_.size(); rank-- > 0;) {
    rest = (static_cast<double>(counters_[rank].offset) + rest) /
           static_cast<double>(counters_[rank].size);
  }
  return rest;
}

const Datum& Cursor::ComputeValue(size_t axis, Evaluators& evaluators) {
  std::optional<Datum>& value = values_[axis];
  const Grid::Axis& setting = grid_.axes()[axis];
  if (setting.is_range()) {
    const auto rank = std::ranges::find(grid_.ranges(), axis) - grid_.ranges().begin();
    value = ConvertSetting(setting.variable, Datum::Int(counters_[rank].value()));
    return *value;
  }
  Datum found = Evaluate(axis, 0, evaluators);
  if (IsSmallInt(found) && setting.variable.type.kind == Datum::Kind::kInt) {
    return value.emplace(std::move(found));
  }
  items_[axis] = CountItems(found);
  RefuseTooManyItems(std::reduce(items_.begin(), items_.end()));
  value =
      setting.role == Role::kUnknown ? std::move(found) : ConvertSetting(setting.variable, found);
  return *value;
}

NamedData Cursor::Parameters() {
  NamedData values;
  for (size_t axis = 0; axis < values_.size(); ++axis) {
    if (grid_.axes()[axis].role == Role::kParameter)
      values[grid_.variables()[axis].name] = ValueOf(axis);
  }
  return values;
}

const NamedData& Cursor::Fields() {
  for (const auto& [axis, field] : field_axes_) {
    const Datum& value = ValueOf(axis);
    if (IsSmallInt(value) && IsSmallInt(*field)) {
      field->number = value.number;
    } else {
      *field = value;
    }
  }
  return fields_;
}

int Cursor::turn() {
  const auto found = std::ranges::find(grid_.axes(), Role::kTurn, &Grid::Axis::role);
  return found == grid_.axes().end() ? 0 : ToTurn(ValueOf(found - grid_.axes().begin()));
}

std::vector<Integer> Cursor::At() const {
  std::vector<Integer> at;
  at.reserve(counters_.size());
  for (const RangeCounter& counter : counters_) at.push_back(counter.value());
  return at;
}

std::string Cursor::Where() const {
  std::string text;
  for (size_t rank = 0; rank < set_; ++rank) {
    text +=
        fmt::format("{}{}={}", rank == 0 ? "" : " ", grid_.variables()[grid_.ranges()[rank]].name,
                    counters_[rank].value().ToString());
  }
  return text;
}

std::vector<SweepHeading::Range> Cursor::Peek() && {
  std::vector<SweepHeading::Range> ranges;
  for (size_t rank = 0; rank < counters_.size(); ++rank) {
    SweepHeading::Range& range = ranges.emplace_back();
    range.name = grid_.variables()[grid_.ranges()[rank]].name;
    if (set_ < rank) continue;
    Rewind(rank);
    range.first = counters_[rank].first;
    range.last = counters_[rank].first + counters_[rank].size - 1;
    if (counters_[rank].size > 0) ++set_;
  }
  return ranges;
}

}  // namespace zermelo
