#include "core/query/positions/position_evaluator.h"

#include <fmt/format.h>

#include <string>
#include <utility>

#include "core/base/error.h"

namespace zermelo {

PositionEvaluator::PositionEvaluator(const SweepPlan& plan, GameInstance& instance)
    : plan_(plan),
      instance_(instance),
      parameters_(instance.game().Parameters()),
      field_count_(instance.game().part_game() == nullptr ? instance.outline().fields.size() : 0),
      fields_(instance.game().NewFieldReader(instance.budget())),
      results_(plan.results.size()) {
  if (plan.where) where_.emplace(*plan.where, instance.budget());
  if (plan.value) value_.emplace(*plan.value, instance.budget());
  if (plan.by) by_.emplace(*plan.by, instance.budget());
}

void PositionEvaluator::MoveTo(const PositionBatch& batch, size_t i) {
  batch_ = &batch;
  place_ = i;
  position_ = batch.position(i);
  has_read_fields_ = false;
  for (std::optional<Datum>& result : results_) result.reset();
}

template <typename Ask>
auto PositionEvaluator::Evaluate(Ask ask) {
  try {
    return ask([&](size_t variable) -> const Datum& { return Lookup(variable); },
               [&]() -> const Game& { return instance_.rules(); });
  } catch (const Error& error) {
    if (error.ran_out() || error.reason() == Reason::kUnknownOutcome) throw;
    const std::string shown = instance_.game().NewReferee(instance_.budget())->Show(position_);
    throw Error(error.reason(),
                fmt::format("{}\nat the position:{}{}", error.what(),
                            shown.find('\n') == std::string::npos ? ' ' : '\n', shown));
  }
}

bool PositionEvaluator::IsKept() {
  return !where_ || Evaluate([&](auto lookup, auto game) { return where_->Holds(lookup, game); });
}

Datum PositionEvaluator::Value() {
  return Evaluate([&](auto lookup, auto game) { return value_->Evaluate(lookup, game); });
}

Datum PositionEvaluator::Group() {
  return Evaluate([&](auto lookup, auto game) { return by_->Evaluate(lookup, game); });
}

std::vector<Datum> PositionEvaluator::Fields() {
  std::vector<Datum> values;
  values.reserve(field_count_);
  while (values.size() < field_count_) values.push_back(Field(values.size()));
  return values;
}

Datum PositionEvaluator::Field(size_t index) {
  if (index >= field_count_) {
    throw Error(Reason::kBadSetting, "a position of this game is a sum of parts, so has no fields");
  }
  if (!has_read_fields_) fields_->MoveTo(position_);
  has_read_fields_ = true;
  return fields_->Value(index);
}

const Datum& PositionEvaluator::Lookup(size_t variable) {
  using Kind = SweepPlan::Source::Kind;
  const auto [kind, index] = plan_.sources[variable];
  if (kind == Kind::kParameter) return parameters_[index];
  if (kind == Kind::kTurn) return looked_up_ = Datum::Int(TurnOf(position_));
  if (kind == Kind::kField) return looked_up_ = Field(index);
  if (!results_[index]) results_[index] = ResultOf(plan_.results[index]);
  return *results_[index];
}

Datum PositionEvaluator::ResultOf(const CellResult& result) {
  const bool is_scored = instance_.traits().scored;
  if (!result.FollowsFromValue(is_scored)) {
    if (walk_) {
      walk_->Restart(position_);
    } else {
      walk_.emplace(instance_, position_, Goal::kValue);
    }
    return result.solve(instance_, *walk_);
  }
  const int64_t code = batch_->code(place_);
  if (code == kUnknownCode || (result.measure == Measure::kDistance && !HasDistance(code))) {
    throw Error::UnknownOutcome();
  }
  const zermelo::Value value = ValueOfCode(code, is_scored, batch_->big_scores());
  if (result.measure == Measure::kDistance) return Datum::Int(value.distance.value_or(-1));
  Integer lead = TurnOf(position_) == 0 ? value.score : -value.score;
  return result.measure == Measure::kWinner ? WinnerDatum(lead.sign())
                                            : Datum::Int(std::move(lead));
}

}  // namespace zermelo
