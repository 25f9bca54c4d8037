#include "core/query/position_evaluator.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/error.h"

namespace zermelo {

PositionEvaluator::PositionEvaluator(const SweepPlan& plan, GameInstance& instance)
    : plan_(plan),
      instance_(instance),
      parameters_(instance.game().Parameters()),
      results_(plan.results.size()) {
  if (plan.where) where_.emplace(*plan.where, instance.budget());
  if (plan.value) value_.emplace(*plan.value, instance.budget());
  if (plan.by) by_.emplace(*plan.by, instance.budget());
}

void PositionEvaluator::MoveTo(PositionView position) {
  position_ = position;
  turn_.number = TurnOf(position);
  fields_.reset();
  for (std::optional<Datum>& result : results_) result.reset();
}

template <typename Ask>
auto PositionEvaluator::Evaluate(Ask ask) {
  try {
    return ask([&](size_t variable) -> const Datum& { return Lookup(variable); },
               [&]() -> const Game& { return instance_.rules(); });
  } catch (const Error& error) {
    if (error.ran_out()) throw;
    const std::string shown = instance_.referee().Show(position_);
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

const std::vector<Datum>& PositionEvaluator::Fields() {
  const Game& game = instance_.game();
  if (!fields_)
    fields_ = game.part_game() == nullptr ? game.Fields(position_) : std::vector<Datum>();
  return *fields_;
}

const Datum& PositionEvaluator::Lookup(size_t variable) {
  using Kind = SweepPlan::Source::Kind;
  const auto [kind, index] = plan_.sources[variable];
  if (kind == Kind::kParameter) return parameters_[index];
  if (kind == Kind::kTurn) return turn_;
  if (kind == Kind::kField) {
    if (index < Fields().size()) return Fields()[index];
    throw Error(Reason::kBadSetting, "a position of this game is a sum of parts, so has no fields");
  }
  if (!results_[index]) {
    if (walk_) {
      walk_->Restart(position_);
    } else {
      walk_.emplace(instance_, position_, Goal::kValue);
    }
    results_[index] = plan_.results[index].solve(instance_, *walk_);
  }
  return *results_[index];
}

}  // namespace zermelo
