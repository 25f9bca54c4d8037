#include "client/sweep/totals.h"

#include <fmt/core.h>

#include "absl/strings/numbers.h"
#include "client/error.h"
#include "client/sweep/writer.h"
#include "client/text/table.h"
#include "client/text/words.h"

namespace zermelo::client {
namespace {

std::string GroupsText(const Totals& totals, const std::string& thing) {
  std::vector<Table::Column> columns = {{totals.by}, {thing + 's', kRight}};
  if (!totals.value.empty()) columns.push_back({"sum of " + totals.value, kRight});
  Table table(columns);
  for (const v1::Group& group : totals.groups) {
    std::vector<std::string> entries = {group.value(), Grouped(group.count())};
    if (!totals.value.empty()) entries.push_back(group.sum());
    table.Add(entries);
  }
  return table.ToString() + '\n';
}

}  // namespace

std::string TotalsText(const Totals& totals, const std::string& thing, const std::string& remark) {
  const std::string counted = Counted(totals.count, thing) +
                              (totals.where.empty() ? "" : " where " + totals.where) + remark;
  const std::string groups = totals.groups.empty() ? "" : GroupsText(totals, thing);
  if (totals.truncated) return fmt::format("The first {}.\n", counted);
  if (!totals.found) return groups + counted + ".\n";
  std::string_view what = "sum of";
  if (totals.option != "sum") what = totals.option == "max" ? "greatest" : "least";
  return fmt::format("{}The {} {} is {}, over {}.\n", groups, what, totals.value, *totals.found,
                     counted);
}

std::string TotalsCsv(const Totals& totals, const CsvColumns& more) {
  const bool has_value = !totals.value.empty();
  std::string text = totals.by.empty() ? "count" : CsvField(totals.by) + ",count";
  if (has_value) text += fmt::format(",{}", totals.option);
  std::string end;
  for (const auto& [name, value] : more) {
    text += ',' + CsvField(name);
    end += ',' + CsvField(value);
  }
  text += '\n';
  const auto add = [&](const std::string& start, uint64_t count, const std::string& value) {
    text += fmt::format("{}{}{}{}\n", start, count, has_value ? ',' + value : "", end);
  };
  if (totals.by.empty()) add("", totals.count, totals.found.value_or(""));
  for (const v1::Group& group : totals.groups)
    add(CsvField(group.value()) + ',', group.count(), group.sum());
  return text;
}

Chart ChartOfGroups(const Totals& totals) {
  v1::SweepHeading heading;
  heading.add_ranges()->set_name(totals.by);
  heading.set_value(totals.value.empty() ? "count" : "sum of " + totals.value);
  heading.set_type("int");
  Chart chart(heading, "--plot");
  for (const v1::Group& group : totals.groups) {
    if (int64_t number = 0; !absl::SimpleAtoi(group.value(), &number)) {
      throw Error(Exit::kBadInput,
                  fmt::format("--plot draws --by along an axis of ints, but {} is {}", totals.by,
                              group.value()));
    }
    v1::Cell cell;
    (*cell.mutable_at())[totals.by] = group.value();
    cell.set_value(group.has_sum() ? group.sum() : std::to_string(group.count()));
    chart.Add(cell);
  }
  return chart;
}

}  // namespace zermelo::client
