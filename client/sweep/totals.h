// Writes what follows the rows of a sweep or of a list of positions.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "client/sweep/chart.h"
#include "zermelo/v1/result.pb.h"

namespace zermelo::client {

struct Totals {
  // The expressions that were given.
  std::string where, value, by;
  std::string_view option;  // "sum", "max" or "min", if `value` was given.

  uint64_t count;
  std::optional<std::string> found;
  const google::protobuf::RepeatedPtrField<v1::Group>& groups;
  bool truncated;
};

// `result` must outlive it.
template <typename Query, typename Result>
Totals TotalsOf(const Query& query, const Result& result) {
  Totals totals = {query.where(),  "", query.by(),  "",
                   result.count(), {}, result.by(), result.truncated()};
  const auto take = [&](std::string_view option, const std::string& asked,
                        const std::string& found) {
    if (asked.empty()) return;
    totals.option = option;
    totals.value = asked;
    if (!found.empty()) totals.found = found;
  };
  take("sum", query.sum(), result.sum());
  take("max", query.max(), result.max());
  take("min", query.min(), result.min());
  return totals;
}

// A remark for the next, or nothing if there are none.
std::string UnknownRemark(uint64_t unknown);

// `thing` is what is counted, and `remark` follows their number.
std::string TotalsText(const Totals& totals, const std::string& thing,
                       const std::string& remark = "");

// With a line for each group, or else one. Each line ends with `more`, which are names and values.
using CsvColumns = std::vector<std::pair<std::string, std::string>>;
std::string TotalsCsv(const Totals& totals, const CsvColumns& more);

// Of their sums, or else their counts. Throws Error if there are many, and their values are no
// ints.
Chart ChartOfGroups(const Totals& totals);

}  // namespace zermelo::client
