#include "client/sweep/totals.h"

#include <fmt/core.h>

#include <algorithm>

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

std::string UnknownRemark(uint64_t unknown) {
  return unknown == 0 ? "" : fmt::format(" (incomplete: {} more unknown)", Grouped(unknown));
}

std::string TotalsText(const Totals& totals, const std::string& thing, const std::string& remark) {
  const std::string counted = Counted(totals.count, thing) +
                              (totals.where.empty() ? "" : " where " + totals.where) + remark;
  const std::string groups = totals.groups.empty() ? "" : GroupsText(totals, thing);
  if (totals.truncated) return counted + ", as far as --limit allows.\n";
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

// Values that are no ints are numbered, and the axis says how.
Chart ChartOfGroups(const Totals& totals) {
  constexpr int kMostNumbered = 8;
  const bool are_ints = std::ranges::all_of(totals.groups, [](const v1::Group& group) {
    int64_t number = 0;
    return absl::SimpleAtoi(group.value(), &number);
  });
  if (!are_ints && totals.groups.size() > kMostNumbered) {
    throw Error(Exit::kBadInput,
                fmt::format("--plot draws ints, or up to {} other values of --by", kMostNumbered));
  }
  std::string axis = totals.by;
  for (int i = 0; !are_ints && i < totals.groups.size(); ++i)
    axis += fmt::format("{} {} is {}", i == 0 ? ':' : ',', i + 1, totals.groups[i].value());
  v1::SweepHeading heading;
  heading.add_ranges()->set_name(axis);
  heading.set_value(totals.value.empty() ? "count" : "sum of " + totals.value);
  heading.set_type("int");
  Chart chart(heading, "--plot");
  for (int place = 0; const v1::Group& group : totals.groups) {
    v1::Cell cell;
    (*cell.mutable_at())[axis] = are_ints ? group.value() : std::to_string(++place);
    cell.set_value(group.has_sum() ? group.sum() : std::to_string(group.count()));
    chart.Add(cell);
  }
  return chart;
}

}  // namespace zermelo::client
