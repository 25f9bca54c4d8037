#pragma once

namespace zermelo::wire {

// Of a SweepQuery or a PositionsQuery.
template <typename Query>
bool AsksForRows(const Query& query) {
  if constexpr (requires { query.period(); }) {
    if (query.period()) return false;
  }
  return !query.count() && query.sum().empty() && query.max().empty() && query.min().empty() &&
         query.by().empty();
}

}  // namespace zermelo::wire
