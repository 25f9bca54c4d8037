#include "server/answers/aggregates.h"

namespace zermelo::server {

v1::SweepFindings FindingsOf(const SweepTally& tally) {
  v1::SweepFindings findings;
  if (tally.best) {
    findings.set_best(tally.best->value.ToString());
    for (const Integer& at : tally.best->at) findings.add_best_at(at.ToString());
  }
  for (const auto& [order, group] : tally.by.groups) {
    v1::SweepFindings::Part& part = *findings.add_by();
    part.set_order(order);
    part.set_value(group.value);
    part.set_count(group.count);
    part.set_sum(group.sum.ToString());
  }
  return findings;
}

void SetFindings(const v1::SweepFindings& findings, SweepTally& tally) {
  const auto number = [](const std::string& text) { return Integer::Parse(text).value_or(0); };
  if (findings.has_best()) {
    tally.best = {number(findings.best())};
    for (const std::string& at : findings.best_at()) tally.best->at.push_back(number(at));
  }
  for (const v1::SweepFindings::Part& part : findings.by())
    tally.by.groups[part.order()] = {part.value(), part.count(), number(part.sum())};
}

}  // namespace zermelo::server
