#include "core/engines/layered/ranking.h"

#include <algorithm>
#include <utility>

namespace zermelo {

int64_t Ranking::Term::Of(FieldReader& fields) const {
  constexpr int64_t kLimit = int64_t{1} << 32;
  const FieldTotals totals = fields.Totals(field);
  const int64_t total = std::clamp(is_count ? totals.count : totals.sum, -kLimit, kLimit);
  return falls ? -total : total;
}

int64_t Ranking::RankOf(PositionView position, FieldReader& fields) const {
  if (terms.empty()) return 0;
  fields.MoveTo(position);
  int64_t rank = 0;
  for (const Term& term : terms) rank += term.Of(fields);
  return rank;
}

void Ranking::Admit(PositionView from, PositionView to, FieldReader& fields) {
  if (terms.empty()) return;
  fields.MoveTo(from);
  std::vector<int64_t> before;
  before.reserve(terms.size());
  for (const Term& term : terms) before.push_back(term.Of(fields));
  fields.MoveTo(to);
  size_t kept = 0;
  for (size_t i = 0; i < terms.size(); ++i) {
    if (terms[i].Of(fields) >= before[i]) terms[kept++] = terms[i];
  }
  terms.resize(kept);
}

}  // namespace zermelo
