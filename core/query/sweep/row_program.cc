#include "core/query/sweep/row_program.h"

#include <algorithm>
#include <map>
#include "core/query/sweep/terms.h"

namespace zermelo {
namespace {

using rules::Column;
using rules::ColumnOp;
using rules::ColumnProgram;
using rules::Term;

// Gives each variable of the formulas its column, or nothing if it cannot have one.
class RowInputs {
 public:
  RowInputs(const SweepPlan& plan, const RowLayout& layout, Cursor& cursor, CellSolver& solver,
            RowProgram& program)
      : plan_(plan), layout_(layout), cursor_(cursor), solver_(solver), program_(program) {}

  std::optional<Term> Translate(const Formula& formula, Column guard) {
    const auto variables = [&](size_t variable, Column reached) {
      return Variable(plan_.sources[variable], reached);
    };
    return formula.ToColumns(variables, instance_ != nullptr ? &instance_->rules() : nullptr, guard,
                             columns_);
  }

 private:
  std::optional<Term> Variable(SweepPlan::Source source, Column guard) {
    using Kind = SweepPlan::Source::Kind;
    if (source.kind == Kind::kAxis) return Axis(source.index, guard);
    if (source.kind == Kind::kTurn) return Term{Term::Type::kInt, ColumnProgram::kZero};
    if (instance_ == nullptr || source.kind == Kind::kField) return std::nullopt;
    if (source.kind == Kind::kResult) return Result(plan_.results[source.index].measure, guard);
    return ConstantTerm(instance_->game().Parameters()[source.index], columns_);
  }

  std::optional<Term> Axis(size_t index, Column guard) {
    const Grid& grid = plan_.grid;
    const Grid::Axis& axis = grid.axes()[index];
    const std::optional<Term::Type> type = TermTypeOf(axis.variable.type.kind);
    if (!type) return std::nullopt;
    if (index == grid.ranges().back()) {
      return type == Term::Type::kInt ? std::optional(Term{*type, program_.last_range})
                                      : std::nullopt;
    }
    if (grid.RangesBehind(index) == grid.ranges().size()) {
      const auto earlier = [&](size_t other, Column reached) { return Axis(other, reached); };
      const auto term = axis.formulas[0].ToColumns(earlier, nullptr, guard, columns_);
      return term && term->type == type ? term : std::nullopt;
    }
    const auto known = std::ranges::find(program_.axes, index, &std::pair<size_t, Column>::first);
    if (known != program_.axes.end()) return Term{*type, known->second};
    return Term{*type, program_.axes.emplace_back(index, columns_.NewInput()).second};
  }

  // As in results.cc. `shown` is the measure that the result is named after.
  std::optional<Term> Result(std::optional<Measure> shown, Column guard) {
    const Traits& traits = instance_->traits();
    if (!shown || (shown == Measure::kGrundy && !traits.last_move_wins) ||
        (shown == Measure::kDistance && traits.scored)) {
      return std::nullopt;
    }
    if (shown == Measure::kGrundy || shown == Measure::kDistance) {
      const std::optional<Column> value = Read(*shown, guard);
      return value ? std::optional(Term{Term::Type::kInt, *value}) : std::nullopt;
    }
    const bool is_sum = instance_->game().part_game() != nullptr;
    const Measure of_one_part = traits.scored ? Measure::kScore : Measure::kWinner;
    const std::optional<Column> value = Read(is_sum ? Measure::kGrundy : of_one_part, guard);
    if (!value) return std::nullopt;
    const Column won = ColumnProgram::kOne;
    const Column lost = columns_.Constant(kLoss);
    Column score = is_sum ? columns_.Select(*value, won, lost) : *value;
    if (cursor_.turn() == 1) {
      score = columns_.Apply(ColumnOp::kSubtract, ColumnProgram::kZero, score, guard);
    }
    if (shown == Measure::kScore) return Term{Term::Type::kInt, score};
    if (traits.scored) {
      score = columns_.Select(columns_.Less(score, ColumnProgram::kZero), lost,
                              columns_.Less(ColumnProgram::kZero, score));
    }
    return Term{Term::Type::kWinner, score};
  }

  std::optional<Column> Read(Measure measure, Column guard) {
    const auto [entry, is_new] = read_.try_emplace(measure);
    if (is_new && !layout_.fields.empty()) {
      if (RowReader* reader = solver_.OpenReader(measure, layout_.fields)) {
        entry->second = program_.readers.emplace_back(reader, columns_.NewInput()).second;
      }
    }
    if (!entry->second) return std::nullopt;
    program_.reads = columns_.Either(program_.reads, guard);
    const Column is_unknown =
        columns_.Equal(*entry->second, columns_.Constant(RowReader::kUnknown));
    columns_.Refuse(columns_.Both(guard, is_unknown));
    return entry->second;
  }

  const SweepPlan& plan_;
  const RowLayout& layout_;
  Cursor& cursor_;
  CellSolver& solver_;
  RowProgram& program_;
  ColumnProgram& columns_ = program_.columns;
  const GameInstance* instance_ = solver_.instance();
  std::map<Measure, std::optional<Column>> read_;
};

// An int of the start, with the axis whose value it has.
struct SweptInt {
  FieldInt place;
  size_t axis;
};

// None unless the axis sets an int field, or is just a list of ints that other axes set.
std::vector<SweptInt> IntsSetBy(const SweepPlan& plan, size_t index) {
  const Grid& grid = plan.grid;
  const Grid::Axis& axis = grid.axes()[index];
  if (axis.role != Role::kField) return {};
  const std::vector<Variable>& all = plan.definition->outline().fields;
  const auto field = static_cast<size_t>(
      std::ranges::find(all, axis.variable.name, &Variable::name) - all.begin());
  if (axis.variable.type == DatumType{}) return {{{field}, index}};
  std::vector<SweptInt> ints;
  if (axis.formulas.size() != 1) return ints;
  for (const size_t source : axis.formulas[0].ListedVariables()) {
    if (grid.variables()[source].type != DatumType{}) return {};
    ints.push_back({{field, ints.size()}, source});
  }
  return ints;
}

}  // namespace

RowLayout::RowLayout(const SweepPlan& plan) : fixed_ranges(plan.grid.outer_ranges()) {
  const Grid& grid = plan.grid;
  // Filling an array ahead would take away the costs of later cells.
  if (grid.ranges().empty() || !plan.after.empty() || plan.uses_costs) return;
  const size_t last = grid.ranges().back();
  std::vector<SweptInt> swept;
  size_t fixed = fixed_ranges;
  for (size_t axis = 0; axis < grid.axes().size(); ++axis) {
    if (grid.axes()[axis].role == Role::kUnknown) continue;
    const std::vector<SweptInt> ints = IntsSetBy(plan, axis);
    if (ints.empty()) fixed = std::max(fixed, grid.RangesBehind(axis));
    swept.insert(swept.end(), ints.begin(), ints.end());
  }
  std::erase_if(swept, [&](const SweptInt& one) { return grid.RangesBehind(one.axis) <= fixed; });
  const auto along_row = std::ranges::partition(swept, [&](const SweptInt& one) {
    return grid.RangesBehind(one.axis) < grid.ranges().size();
  });
  if (along_row.size() != 1 || along_row[0].axis != last) return;
  fixed_ranges = fixed;
  for (const auto& [place, axis] : swept) {
    fields.push_back(place);
    axes.push_back(axis);
  }
}

std::optional<RowProgram> RowProgram::For(const SweepPlan& plan, const RowLayout& layout,
                                          Cursor& cursor, CellSolver& solver) {
  RowProgram program;
  RowInputs inputs(plan, layout, cursor, solver, program);
  if (plan.where) {
    const std::optional<Term> holds = inputs.Translate(*plan.where, ColumnProgram::kOne);
    if (!holds || holds->type == Term::Type::kWinner) return std::nullopt;
    program.kept = holds->column;
  }
  if (!plan.value && !plan.by) return program;
  // There is a column for only one of the two.
  std::optional<Term> value;
  if (!plan.value || !plan.by)
    value = inputs.Translate(plan.by ? *plan.by : *plan.value, program.kept);
  const bool is_number = plan.has_sum || plan.extreme != 0;
  if (value && value->type != (is_number ? Term::Type::kWinner : Term::Type::kIntOrBool)) {
    program.value = *value;
    return program;
  }
  if (!plan.where) return std::nullopt;
  program.columns.Refuse(program.kept);
  return program;
}

}  // namespace zermelo
