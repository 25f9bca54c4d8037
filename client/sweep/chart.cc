#include "client/sweep/chart.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "absl/strings/numbers.h"
#include "client/error.h"
#include "client/text/words.h"

namespace zermelo::client {
namespace {

// A double holds every integer up to here.
constexpr int64_t kFurthest = 1'000'000'000'000'000;

}  // namespace

Chart::Chart(const v1::SweepHeading& heading, std::string user)
    : user_(std::move(user)),
      value_name_(heading.value()),
      is_numeric_(heading.type() == "int" || heading.type() == "decimal") {
  if (heading.ranges_size() != 1 && heading.ranges_size() != 2) {
    throw Error(Exit::kBadInput, fmt::format("{} draws one range or two, and this sweep has {}",
                                             user_, heading.ranges_size()));
  }
  for (const v1::SweepRange& range : heading.ranges()) {
    Axis& axis = axes_.emplace_back(Axis{range.name()});
    if (!range.has_first()) continue;
    const int64_t first = Extend(axis, range.first());
    if (Extend(axis, range.last()) < first) axis = {range.name()};
  }
  if (heading.type() == "outcome") {
    for (const char* outcome : {"FIRST", "SECOND", "DRAW"}) IdOf(outcome);
  } else if (heading.type() == "bool") {
    for (const char* truth : {"False", "True"}) IdOf(truth);
  }
}

void Chart::RequireRoom(double cells) const {
  if (cells <= kMostCells) return;
  throw Error(Exit::kBadInput,
              fmt::format("{} draws at most {} cells; narrow the ranges, or use --where", user_,
                          Grouped(kMostCells)));
}

double Chart::area() const {
  double area = 1;
  for (const Axis& axis : axes_) area *= static_cast<double>(axis.size());
  return area;
}

void Chart::Add(const v1::Cell& cell) {
  RequireRoom(static_cast<double>(points_.size() + 1));
  Point point = {.value = cell.unknown() ? kUnknown : IdOf(cell.value())};
  for (size_t i = 0; i < axes_.size(); ++i) {
    point.at.at(i) = Extend(axes_[i], cell.at().at(axes_[i].name));
  }
  points_.push_back(point);
}

int64_t Chart::Extend(Axis& axis, const std::string& coordinate) const {
  int64_t value = 0;
  if (!absl::SimpleAtoi(coordinate, &value) || value < -kFurthest || value > kFurthest) {
    throw Error(Exit::kBadInput,
                fmt::format("{} cannot draw {} beyond 10^15; sweep an offset from there", user_,
                            axis.name));
  }
  axis.first = std::min(axis.first, value);
  axis.last = std::max(axis.last, value);
  return value;
}

uint32_t Chart::IdOf(const std::string& value) {
  if (value == "-1" && value_name_ == "distance") return kDraw;
  const auto [entry, is_new] = ids_.try_emplace(value, values_.size());
  if (is_new) values_.push_back(value);
  if (!is_numeric_ && values_.size() > kMostKinds) {
    throw Error(Exit::kBadInput,
                fmt::format("{} draws numbers, or up to {} other values, and {} has more", user_,
                            kMostKinds, value_name_));
  }
  return entry->second;
}

}  // namespace zermelo::client
