// What sweeps and lists of positions have in common.

#pragma once

#include <cstdint>

#include "core/query/sweep.h"
#include "proto/wire/utf8.h"
#include "zermelo/v1/job.pb.h"
#include "zermelo/v1/result.pb.h"

namespace zermelo::server {

// Of a SweepQuery or a PositionsQuery.
template <typename Query>
SweepOptions SelectionOf(const Query& query) {
  SweepOptions options = {query.where(), query.print(), query.sum(), query.count(),
                          query.max(),   query.min(),   query.by()};
  if (query.has_limit()) options.limit = query.limit();
  return options;
}

template <typename Result>
void SetAggregates(const Aggregates& found, Result& result) {
  if (found.sum) result.set_sum(*found.sum);
  if (found.max) result.set_max(*found.max);
  if (found.min) result.set_min(*found.min);
  for (const Aggregates::Group& group : found.by) {
    v1::Group& message = *result.add_by();
    message.set_value(wire::ValidUtf8(group.value));
    message.set_count(group.count);
    if (group.sum) message.set_sum(*group.sum);
  }
}

// Between a tally's `best` and `by`, and the form in which they are stored and sent.
v1::SweepFindings FindingsOf(const SweepTally& tally);
void SetFindings(const v1::SweepFindings& findings, SweepTally& tally);

}  // namespace zermelo::server
