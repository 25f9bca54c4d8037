// The canonical form of a long sum can be far too large to make, but who wins seldom needs it. A
// simplified sum is one short form, which holds all the means, and then its other parts with mean
// 0, in order, and without any that cancel. Three things may settle it:
//
//  - The mover wins if the mean is in the mover's favour, and loses if it is against by more
//    than the greatest temperature.
//  - If the mean is 0 and all the parts are all-small, the atomic weight does likewise. The mover
//    wins unless it is at most 0, and loses if it is at most -2.
//  - The forms may be added after all, if that takes little work.

#include "core/engines/sums/partisan_theory.h"

#include <algorithm>
#include <functional>

namespace zermelo {

PartisanTheory::PartisanTheory(const Game& game, WorkLimit& work)
    : forms_(work),
      store_(forms_.store()),
      numbers_(store_.numbers()),
      thermographs_(store_),
      weights_(forms_),
      facts_(work.budget()),
      parts_(game, std::bind_front(&PartisanTheory::Evaluate, this), work) {}

Form PartisanTheory::Evaluate(const PartOptions& options) {
  FormOptions sums;
  for (const int side : {kLeft, kRight}) {
    for (const Summands& left : options[side]) sums[side].push_back(forms_.Sum(left));
  }
  return forms_.Make(std::move(sums));
}

PartisanTheory::Estimate PartisanTheory::EstimateOf(Form form) {
  if (store_.is_short(form)) return {store_.stop(form, kLeft), {}, store_.is_number(form)};
  const Thermograph& graph = thermographs_.Of(form);
  return {numbers_.Of(graph.mean()), numbers_.Of(graph.temperature), false};
}

PartisanTheory::Facts PartisanTheory::FactsOf(Form form) {
  if (const Facts* known = facts_.Find(form)) return *known;
  Facts facts = {EstimateOf(form)};
  facts.centred = forms_.Sum(form, store_.Of({numbers_.Negative(facts.value.mean)}));
  facts.negative = forms_.Negative(facts.centred);
  if (facts.value.temperature == Number()) {
    if (const std::optional<Form> weight = weights_.Of(facts.centred))
      facts.weight = EstimateOf(*weight);
  }
  facts_.Add(form, facts);
  facts.value.mean = {};
  facts_.Add(facts.centred, facts);
  return facts_.at(form);
}

void PartisanTheory::Simplify(Summands& sum) {
  store_.work().Spend(sum.size());
  ShortForm total;
  Summands rest;
  for (const Form form : sum) {
    if (const std::optional<ShortForm> value = store_.short_form(form)) {
      total = {numbers_.Sum(total.number, value->number), total.ups + value->ups,
               total.star ^ value->star};
      continue;
    }
    const Facts facts = FactsOf(form);
    total.number = numbers_.Sum(total.number, facts.value.mean);
    if (const auto* opposite = std::ranges::lower_bound(rest, facts.negative);
        opposite != rest.end() && *opposite == facts.negative) {
      rest.erase(opposite);
    } else {
      rest.insert(std::ranges::upper_bound(rest, facts.centred), facts.centred);
    }
  }
  sum.assign(1, store_.Of(total));
  sum.insert(sum.end(), rest.begin(), rest.end());
}

void PartisanTheory::Add(Estimate& total, const Estimate& more) {
  total.mean = numbers_.Sum(total.mean, more.mean);
  if (numbers_.Compare(more.temperature, total.temperature) > 0)
    total.temperature = more.temperature;
  total.is_number = total.is_number && more.is_number;
}

auto PartisanTheory::EstimatesOf(const Summands& sum, int turn)
    -> std::pair<Estimate, std::optional<Estimate>> {
  const ShortForm first = *store_.short_form(sum[0]);
  Estimate value = {first.number};
  std::optional<Estimate> weight;
  if (first.number == Number() && std::abs(first.ups) <= INT32_MAX) {
    weight = {Numbers::OfSmall(static_cast<int32_t>(first.ups))};
  }
  for (size_t i = 1; i < sum.size(); ++i) {
    const Facts facts = FactsOf(sum[i]);
    Add(value, facts.value);
    if (!facts.weight) weight.reset();
    if (weight && facts.weight) Add(*weight, *facts.weight);
  }
  if (turn == kRight) value.mean = numbers_.Negative(value.mean);
  if (turn == kRight && weight) weight->mean = numbers_.Negative(weight->mean);
  return {value, weight};
}

std::optional<bool> PartisanTheory::Judge(const Summands& sum, int turn) {
  if (sum.size() == 1) return !forms_.order().IsAsGood(sum[0], FormStore::kZero, 1 - turn);
  const auto [value, weight] = EstimatesOf(sum, turn);
  if (numbers_.Sign(value.mean) > 0) return true;
  if (numbers_.Sign(numbers_.Sum(value.mean, value.temperature)) < 0) return false;
  if (!weight) return std::nullopt;
  if (numbers_.Sign(weight->mean) > 0) return true;
  const int margin =
      numbers_.Compare(numbers_.Sum(weight->mean, weight->temperature), Numbers::OfSmall(-2));
  if (margin < 0 || (margin == 0 && weight->is_number)) return false;
  return std::nullopt;
}

std::optional<bool> PartisanTheory::JudgeWithEffort(const Summands& sum, int turn) {
  WorkLimit& work = store_.work();
  const uint64_t allowed = work.left() / 4;
  if (sum.size() >= parts_too_many_ && allowed <= 2 * work_too_little_) return std::nullopt;
  try {
    const WorkLimit::Scope scope(work, allowed);
    return !forms_.order().IsAsGood(forms_.Sum(sum), FormStore::kZero, 1 - turn);
  } catch (const WorkLimit::Reached&) {
    parts_too_many_ = sum.size();
    work_too_little_ = allowed;
    return std::nullopt;
  }
}

// By the number avoidance theorem, a move in a number is never needed.
bool PartisanTheory::AnyMove(const Summands& sum, int turn, MoveTest holds) {
  for (size_t i = 0; i < sum.size(); ++i) {
    if (store_.is_number(sum[i]) || (i > 0 && sum[i] == sum[i - 1])) continue;
    for (const Form option : store_.options(sum[i], turn)) {
      Summands left = sum;
      left[i] = option;
      if (holds(std::move(left))) return true;
    }
  }
  return false;
}

// The reply is expected to gain half the temperature.
SumTheory::Promise PartisanTheory::PromiseOf(const Summands& sum, int mover) {
  constexpr double kCostOfPart = 1.0 / 64;
  const auto after_reply = [&](const Estimate& estimate) {
    return numbers_.Approximately(estimate.mean) - numbers_.Approximately(estimate.temperature) / 2;
  };
  const auto [value, weight] = EstimatesOf(sum, mover);
  return {after_reply(value),
          (weight ? after_reply(*weight) : 0) - kCostOfPart * static_cast<double>(sum.size())};
}

}  // namespace zermelo
