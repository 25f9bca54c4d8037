#include "core/query/positions/position_totals.h"

#include <memory>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "core/base/error.h"
#include "core/query/positions/position_columns.h"
#include "core/query/positions/position_evaluator.h"

namespace zermelo {
namespace {

// One thread's share.
class alignas(64) Adder {
 public:
  Adder(const SweepPlan& plan, GameInstance& instance)
      : plan_(plan), columns_(plan, instance), evaluator_(plan, instance) {}

  void Add(const PositionBatch& batch) {
    for (size_t first = 0, lanes = 0; first < batch.size(); first += lanes) {
      lanes = columns_.Run(batch, first);
      for (size_t lane = 0; lane < lanes; ++lane) {
        if (columns_.is_refused(lane)) {
          Interpret(batch, first + lane);
        } else if (columns_.is_kept(lane)) {
          AddLane(batch, first + lane, lane);
        }
      }
    }
    if (groups_.size() > Histogram::kMostGroups) TakeGroups();
  }

  void Merge(Adder& other) {
    other.TakeGroups();
    totals_.count += other.totals_.count;
    totals_.unknown += other.totals_.unknown;
    totals_.sum += other.totals_.sum;
    totals_.by.Merge(other.totals_.by);
    if (const auto& witness = other.totals_.witness;
        witness && Beats(*other.totals_.best, witness->depth, witness->position)) {
      totals_.best = other.totals_.best;
      totals_.witness = witness;
    }
    if (const auto& failure = other.failure_;
        failure && PrecedesFailure(failure->at.depth, failure->at.position)) {
      failure_ = failure;
    }
  }

  PositionTotals Finish() && {
    if (failure_) throw Error(failure_->error);
    TakeGroups();
    return std::move(totals_);
  }

 private:
  struct Failure {
    PickedPosition at;
    Error error;
  };
  struct Group {
    uint64_t count = 0;
    Integer sum;
  };

  void AddLane(const PositionBatch& batch, size_t i, size_t lane) {
    const Integer number = columns_.value(lane);
    AddNumber(number, batch, i);
    if (!plan_.by) return;
    Group& group = groups_[columns_.group(lane)];
    ++group.count;
    if (plan_.has_sum) group.sum += number;
  }

  void Interpret(const PositionBatch& batch, size_t i) {
    if (!PrecedesFailure(batch.depth(i), batch.position(i))) return;
    Integer number;
    std::optional<Datum> group;
    try {
      evaluator_.MoveTo(batch, i);
      if (!evaluator_.IsKept()) return;
      if (plan_.value) number = plan_.NumberOf(evaluator_.Value());
      if (plan_.by) group = evaluator_.Group();
    } catch (const Error& error) {
      if (error.ran_out()) throw;
      if (error.reason() == Reason::kUnknownOutcome) {
        ++totals_.unknown;
      } else {
        failure_ = {PickedPosition(batch, i), error};
      }
      return;
    }
    AddNumber(number, batch, i);
    if (group) totals_.by.Add(*group, number);
  }

  void AddNumber(const Integer& number, const PositionBatch& batch, size_t i) {
    ++totals_.count;
    if (plan_.has_sum) totals_.sum += number;
    if (plan_.extreme == 0) return;
    if (plan_.extreme > 0 ? Beats(number, batch.depth(i), batch.position(i))
                          : Beats(-number, batch.depth(i), batch.position(i))) {
      totals_.best = plan_.extreme > 0 ? number : -number;
      totals_.witness.emplace(batch, i);
    }
  }

  bool Beats(const Integer& merit, uint32_t depth, PositionView position) const {
    if (!totals_.best) return true;
    const std::strong_ordering order = merit <=> *totals_.best;
    return std::is_eq(order) ? totals_.witness->IsAfter(depth, position) : std::is_gt(order);
  }

  bool PrecedesFailure(uint32_t depth, PositionView position) const {
    return !failure_ || failure_->at.IsAfter(depth, position);
  }

  void TakeGroups() {
    for (const auto& [value, group] : groups_) {
      totals_.by.Add(columns_.DatumOfGroup(value), group.sum, group.count);
    }
    groups_.clear();
  }

  const SweepPlan& plan_;
  PositionColumns columns_;
  PositionEvaluator evaluator_;
  PositionTotals totals_;
  absl::flat_hash_map<int64_t, Group> groups_;  // Those of the columns, not yet in the totals.
  std::optional<Failure> failure_;
};

}  // namespace

PickedPosition::PickedPosition(const PositionBatch& batch, size_t i)
    : depth(batch.depth(i)),
      position(CopyOf(batch.position(i))),
      code(ScoreOfCode(batch.code(i), batch.big_scores())) {}

PositionTotals AddUpPositions(const SweepPlan& plan, GameInstance& instance,
                              PositionSet& positions) {
  const int threads = plan.uses_more ? 1 : instance.budget().threads();
  std::vector<std::unique_ptr<Adder>> adders;
  while (std::ssize(adders) < threads) adders.push_back(std::make_unique<Adder>(plan, instance));
  instance.budget().progress().SetPhase("going through the positions");
  positions.Scan({.threads = threads},
                 [&](int worker, const PositionBatch& batch) { adders[worker]->Add(batch); });
  for (int worker = 1; worker < threads; ++worker) adders[0]->Merge(*adders[worker]);
  return std::move(*adders[0]).Finish();
}

}  // namespace zermelo
