#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "core/query/game_instance.h"
#include "core/query/sweep/plan.h"
#include "core/rules/columns/column_machine.h"
#include "core/tables/positions/position_set.h"

namespace zermelo {

// Works out a plan's expressions on columns of ints, with a lane for each position. A lane that
// reaches anything else, or fails, is refused and left to a PositionEvaluator. Each thread has its
// own.
class PositionColumns {
 public:
  static constexpr size_t kMostLanes = rules::ColumnMachine::kMostLanes;

  // If the plan has rows, it works out only which are kept. Both must outlive it.
  PositionColumns(const SweepPlan& plan, const GameInstance& instance);

  // Takes the batch's positions from `first` on, and gives how many.
  size_t Run(const PositionBatch& batch, size_t first);

  bool is_refused(size_t lane) const {
    return machine_->has_failures() && machine_->has_failed(lane);
  }
  // These are for a lane that is not.
  bool is_kept(size_t lane) const { return machine_->at(kept_, lane) != 0; }
  int64_t value(size_t lane) const { return machine_->at(value_.column, lane); }
  int64_t group(size_t lane) const { return machine_->at(group_.column, lane); }

  Datum DatumOfGroup(int64_t group) const;

 private:
  using Source = SweepPlan::Source;

  std::optional<rules::Term> Translate(const Formula& formula, rules::Column guard);
  std::optional<rules::Term> Variable(Source source, rules::Column guard);
  std::optional<rules::Term> Result(const CellResult& result, rules::Column guard);
  // An input that may have no number in some lanes, which are then refused.
  rules::Column Input(std::optional<rules::Column>& input, rules::Column guard);
  void ReadFields(const PositionBatch& batch, size_t first, size_t lanes);

  const SweepPlan& plan_;
  const GameInstance& instance_;
  std::unique_ptr<FieldReader> field_reader_;
  rules::ColumnProgram program_;
  // The inputs that are used. The lead is the first player's.
  std::optional<rules::Column> turn_, winner_, lead_, distance_;
  std::vector<std::optional<rules::Column>> fields_;
  rules::Column kept_ = rules::ColumnProgram::kOne;
  rules::Term value_, group_;
  std::optional<rules::ColumnMachine> machine_;
};

}  // namespace zermelo
