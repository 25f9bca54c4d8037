// Each column carries bounds on its lanes in the present block. They decide how a step is run: not
// at all if its result is the same in every lane, with unchecked SIMD arithmetic if they show that
// it cannot fail, and otherwise lane by lane, where its guard holds.

#include "core/rules/columns/column_machine.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <memory>

#include "core/rules/columns/simd.h"

namespace zermelo::rules {

ColumnMachine::ColumnMachine(const ColumnProgram& program, std::span<const Column> outputs,
                             Budget& budget)
    : program_(program), storage_(budget), columns_(program.steps().size()) {
  const std::span<const ColumnProgram::Step> steps = program.steps();
  std::vector<bool> is_live(steps.size());
  for (const Column output : outputs) is_live[output] = true;
  std::vector<size_t> places(steps.size());
  size_t words = 0;
  for (auto column = static_cast<Column>(steps.size()); column-- > 0;) {
    const auto& [op, a, b, guard, number] = steps[column];
    const bool is_given = op == ColumnOp::kConstant || op == ColumnOp::kInput;
    const bool may_fail = op == ColumnOp::kRefuse || op >= ColumnOp::kAdd;
    if (!is_given && !may_fail && !is_live[column]) continue;
    is_live[a] = is_live[b] = is_live[guard] = true;
    if (!is_given) live_.push_back(column);
    places[column] = words;
    words += op == ColumnOp::kConstant || op == ColumnOp::kRefuse ? simd::kGroup : kMostLanes;
  }
  std::ranges::reverse(live_);

  storage_.resize(words + simd::kWidth);
  void* first = storage_.data();
  size_t bytes = storage_.size() * sizeof(int64_t);
  std::align(sizeof(simd::Signed), words * sizeof(int64_t), first, bytes);
  for (Column column = 0; column < steps.size(); ++column) {
    columns_[column].own = static_cast<int64_t*>(first) + places[column];
    if (steps[column].op == ColumnOp::kConstant) SetValue(column, steps[column].number);
  }
}

void ColumnMachine::Begin(size_t lanes) {
  lanes_ = lanes;
  if (has_failures_) failed_.reset();
  has_failures_ = false;
}

void ColumnMachine::SetValue(Column input, int64_t value) { SetBounds(input, {value, value}); }

void ColumnMachine::SetRising(Column input, Interval bounds) {
  if (!SetBounds(input, bounds)) return;
  simd::Run([&] {
    simd::Wrapping next = simd::Wrapping{0, 1, 2, 3} + static_cast<uint64_t>(bounds.least);
    simd::ForEach<simd::Wrapping>(lanes_, [&next, out = columns_[input].own](size_t lane) {
      std::memcpy(out + lane, &next, sizeof(next));
      next += simd::kWidth;
    });
  });
}

// The bounds are powers of two, which takes fewer instructions than the least and the greatest.
void ColumnMachine::SetFilled(Column input) {
  Values& values = columns_[input];
  SetBounds(input, {});
  std::fill_n(values.own + lanes_, -lanes_ % simd::kGroup, 0);
  simd::Run([&] {
    simd::Signed signs{};
    simd::Signed sizes{};
    const auto take = [&](size_t /*lane*/, const simd::Signed& x) {
      signs |= x;
      sizes |= x ^ (x < 0);
    };
    simd::ForEach<simd::Signed>(lanes_, take, values);
    const int64_t size = sizes[0] | sizes[1] | sizes[2] | sizes[3];
    values.bounds = {(signs[0] | signs[1] | signs[2] | signs[3]) < 0 ? ~size : 0, size};
  });
}

void ColumnMachine::Run() {
  for (const Column column : live_) RunStep(program_.steps()[column], column);
}

std::optional<ColumnMachine::Total> ColumnMachine::AddUp(Column kept, Column addend) const {
  if (!bounds(addend).Fits(62 - std::countr_zero(kMostLanes))) return std::nullopt;
  const size_t whole = lanes_ - lanes_ % simd::kGroup;
  Total total;
  simd::Run([&] {
    simd::Signed dropped{};
    simd::Signed sums{};
    const auto add = [&](size_t /*lane*/, const simd::Signed& keeps, const simd::Signed& x) {
      dropped -= keeps == 0;
      sums += x & ~(keeps == 0);
    };
    simd::ForEach<simd::Signed>(whole, add, columns_[kept], columns_[addend]);
    total = {static_cast<int64_t>(whole) - dropped[0] - dropped[1] - dropped[2] - dropped[3],
             sums[0] + sums[1] + sums[2] + sums[3]};
  });
  for (size_t lane = whole; lane < lanes_; ++lane) {
    const int64_t keeps = at(kept, lane) != 0 ? 1 : 0;
    total = {total.count + keeps, total.sum + keeps * at(addend, lane)};
  }
  return total;
}

void ColumnMachine::RunStep(const ColumnProgram::Step& step, Column column) {
  const Values& a = columns_[step.a];
  const Values& b = columns_[step.b];
  const Interval guard = bounds(step.guard);
  if (step.op == ColumnOp::kSelect) {
    RunSelect(step, column);
  } else if (guard.is_point() && guard.least == 0) {
    SetValue(column, 0);
  } else if (const auto simple = BoundsIfSimple(step.op, a.bounds, b.bounds)) {
    if (SetBounds(column, *simple)) simd::Apply(step.op, columns_[column].own, lanes_, a, b);
  } else {
    RunByLane(step, column);
  }
}

void ColumnMachine::RunSelect(const ColumnProgram::Step& step, Column column) {
  const Values& a = columns_[step.a];
  const Values& b = columns_[step.b];
  const Values& condition = columns_[step.guard];
  Values& out = columns_[column];
  if (condition.bounds.is_point() || !condition.bounds.Has(0)) {
    const Values& taken = condition.bounds.Has(0) ? b : a;
    out = {out.own, taken.lanes, taken.mask, taken.bounds};
  } else if (SetBounds(column, {std::min(a.bounds.least, b.bounds.least),
                                std::max(a.bounds.most, b.bounds.most)})) {
    const auto select = [](auto& r, const auto& c, const auto& x, const auto& y) {
      r = c == 0 ? y : x;
    };
    simd::Map<simd::Signed>(out.own, lanes_, select, condition, a, b);
  }
}

void ColumnMachine::RunByLane(const ColumnProgram::Step& step, Column column) {
  SetBounds(column, {});
  Values& out = columns_[column];
  Interval found = {0, 0};
  for (size_t lane = 0; lane < lanes_; ++lane) {
    std::optional<int64_t> value = 0;
    if (at(step.guard, lane) != 0)
      value = CalculateLane(step.op, at(step.a, lane), at(step.b, lane));
    if (!value) failed_[lane] = has_failures_ = true;
    if (step.op == ColumnOp::kRefuse) continue;
    out.own[lane] = value.value_or(0);
    found = {std::min(found.least, out.own[lane]), std::max(found.most, out.own[lane])};
  }
  if (lanes_ > 0) out.bounds = found;
}

bool ColumnMachine::SetBounds(Column column, Interval bounds) {
  Values& values = columns_[column];
  const bool is_stored =
      values.lanes == values.own && values.mask == 0 && values.bounds.least == bounds.least;
  if (bounds.is_point() && !is_stored) std::fill_n(values.own, simd::kGroup, bounds.least);
  values = {values.own, values.own, bounds.is_point() ? 0 : SIZE_MAX, bounds};
  return !bounds.is_point() && lanes_ > 0;
}

}  // namespace zermelo::rules
