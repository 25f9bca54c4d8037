#include "core/query/positions/position_columns.h"

#include <algorithm>
#include <array>
#include "core/query/sweep/terms.h"

namespace zermelo {
namespace {

using rules::Column;
using rules::ColumnProgram;
using rules::Term;

constexpr int64_t kNoNumber = INT64_MIN;

}  // namespace

PositionColumns::PositionColumns(const SweepPlan& plan, const GameInstance& instance)
    : plan_(plan),
      instance_(instance),
      field_reader_(instance.game().NewFieldReader(instance.budget())),
      fields_(instance.game().part_game() == nullptr ? instance.outline().fields.size() : 0) {
  const auto take = [&](const std::optional<Formula>& formula, Term::Type unfit) {
    if (!formula) return Term();
    const std::optional<Term> term = Translate(*formula, kept_);
    if (term && term->type != unfit) return *term;
    program_.Refuse(kept_);
    return Term();
  };
  if (plan.where) kept_ = take(plan.where, Term::Type::kWinner).column;
  if (!plan.has_rows) value_ = take(plan.value, Term::Type::kWinner);
  group_ = take(plan.by, Term::Type::kIntOrBool);
  machine_.emplace(program_, std::array{kept_, value_.column, group_.column}, instance.budget());
}

std::optional<Term> PositionColumns::Translate(const Formula& formula, Column guard) {
  const auto variables = [&](size_t variable, Column reached) {
    return Variable(plan_.sources[variable], reached);
  };
  return formula.ToColumns(variables, &instance_.rules(), guard, program_);
}

std::optional<Term> PositionColumns::Variable(Source source, Column guard) {
  if (source.kind == Source::Kind::kTurn) return Term{Term::Type::kInt, Input(turn_, guard)};
  if (source.kind == Source::Kind::kResult) return Result(plan_.results[source.index], guard);
  if (source.kind == Source::Kind::kParameter) {
    return ConstantTerm(instance_.game().Parameters()[source.index], program_);
  }
  if (source.index >= fields_.size()) return std::nullopt;
  const auto type = TermTypeOf(instance_.outline().fields[source.index].type.kind);
  return type ? std::optional(Term{*type, Input(fields_[source.index], guard)}) : std::nullopt;
}

std::optional<Term> PositionColumns::Result(const CellResult& result, Column guard) {
  const bool is_scored = instance_.traits().scored;
  if (!result.FollowsFromValue(is_scored)) return std::nullopt;
  if (result.measure == Measure::kDistance) return Term{Term::Type::kInt, Input(distance_, guard)};
  if (result.measure == Measure::kWinner) return Term{Term::Type::kWinner, Input(winner_, guard)};
  return Term{Term::Type::kInt, Input(is_scored ? lead_ : winner_, guard)};
}

Column PositionColumns::Input(std::optional<Column>& input, Column guard) {
  if (!input) input = program_.NewInput();
  program_.Refuse(program_.Both(guard, program_.Equal(*input, program_.Constant(kNoNumber))));
  return *input;
}

size_t PositionColumns::Run(const PositionBatch& batch, size_t first) {
  const size_t lanes = std::min(batch.size() - first, kMostLanes);
  const auto fill = [&](const std::optional<Column>& input, auto number_at) {
    if (!input) return;
    const std::span<int64_t> numbers = machine_->LanesToFill(*input);
    for (size_t lane = 0; lane < lanes; ++lane) numbers[lane] = number_at(first + lane);
    machine_->SetFilled(*input);
  };
  const auto side = [&](size_t i) { return 1 - 2 * int64_t{TurnOf(batch.position(i))}; };
  machine_->Begin(lanes);
  fill(turn_, [&](size_t i) { return TurnOf(batch.position(i)); });
  fill(winner_, [&](size_t i) {
    return batch.code(i) != kUnknownCode ? side(i) * batch.sign(i) : kNoNumber;
  });
  fill(distance_, [&](size_t i) {
    return HasDistance(batch.code(i)) ? DistanceOfCode(batch.code(i)) : kNoNumber;
  });
  fill(lead_, [&](size_t i) {
    const int64_t code = batch.code(i);
    return code != kUnknownCode && code < kFirstBigScore ? side(i) * code : kNoNumber;
  });
  ReadFields(batch, first, lanes);
  machine_->Run();
  return lanes;
}

void PositionColumns::ReadFields(const PositionBatch& batch, size_t first, size_t lanes) {
  absl::InlinedVector<std::pair<size_t, int64_t*>, 8> used;
  for (size_t field = 0; field < fields_.size(); ++field) {
    if (fields_[field]) used.emplace_back(field, machine_->LanesToFill(*fields_[field]).data());
  }
  for (size_t lane = 0; !used.empty() && lane < lanes; ++lane) {
    field_reader_->MoveTo(batch.position(first + lane));
    for (const auto& [field, numbers] : used) {
      numbers[lane] = field_reader_->Int(field).value_or(kNoNumber);
    }
  }
  for (const auto& [field, numbers] : used) machine_->SetFilled(*fields_[field]);
}

Datum PositionColumns::DatumOfGroup(int64_t group) const {
  if (group_.type == Term::Type::kWinner) return WinnerDatum(group);
  return group_.type == Term::Type::kBool ? Datum::Bool(group != 0) : Datum::Int(group);
}

}  // namespace zermelo
