#include "core/engines/plan/array_rows.h"

#include <algorithm>
#include <vector>

namespace zermelo {
namespace {

class ArrayRows final : public RowReader {
 public:
  ArrayRows(FillPlan& fill, PositionView base, std::span<const FieldInt> fields, bool as_winners)
      : fill_(fill),
        base_(CopyOf(base)),
        fields_(fields.begin(), fields.end()),
        as_winners_(as_winners) {}

  // Follows the plan to its present array. Returns whether that has these rows.
  bool Update() {
    std::shared_ptr<FilledValues> latest = fill_.ValuesFor(base_);
    if (latest == values_) return !axes_.empty();
    values_ = std::move(latest);
    axes_.clear();
    if (values_ == nullptr || !values_->coordinates().Read(base_, point_)) return false;
    for (const FieldInt field : fields_) {
      const std::optional<size_t> axis = values_->coordinates().AxisOf(field);
      if (!axis) break;
      axes_.push_back(*axis);
    }
    if (axes_.size() < fields_.size()) axes_.clear();
    return !axes_.empty();
  }

  void Prepare(std::span<const int64_t> first, size_t count) override {
    if (Update()) values_->PrepareRow(PointOf(first), axes_.back(), count);
  }

  void Read(std::span<const int64_t> first, std::span<int64_t> values) const override {
    if (axes_.empty()) {
      std::ranges::fill(values, kUnknown);
      return;
    }
    values_->ReadRow(PointOf(first), axes_.back(), values);
    if (!as_winners_) return;
    for (int64_t& value : values) {
      if (value != kUnknown) value = value != 0 ? kWin : kLoss;
    }
  }

 private:
  Point PointOf(std::span<const int64_t> first) const {
    Point point = point_;
    for (size_t i = 0; i < axes_.size(); ++i) point[axes_[i]] = first[i];
    return point;
  }

  FillPlan& fill_;
  Position base_;
  std::vector<FieldInt> fields_;
  bool as_winners_;
  std::shared_ptr<FilledValues> values_;
  std::vector<size_t> axes_;  // Of the fields, or none.
  Point point_{};             // Of the base.
};

}  // namespace

std::unique_ptr<RowReader> NewArrayRows(FillPlan& fill, PositionView base,
                                        std::span<const FieldInt> fields, bool as_winners) {
  auto rows = std::make_unique<ArrayRows>(fill, base, fields, as_winners);
  return rows->Update() ? std::move(rows) : nullptr;
}

}  // namespace zermelo
