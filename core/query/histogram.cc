#include "core/query/histogram.h"

#include <fmt/core.h>

#include <bit>
#include <cstdlib>
#include <utility>

#include <algorithm>
#include "core/base/error.h"
#include "core/base/text.h"

namespace zermelo {
namespace {

// A longer number is further from 0. The digits of a negative one are complemented.
void AppendOrderOfNumber(const Integer& number, std::string& order) {
  const bool is_negative = number < 0;
  const std::string digits = (is_negative ? -number : number).ToString();
  order += is_negative ? '-' : '=';
  for (const char digit : fmt::format("{:09}{}", digits.size(), digits))
    order += is_negative ? static_cast<char>('0' + '9' - digit) : digit;
}

void AppendOrderOfFloat(double number, std::string& order) {
  const auto bits = std::bit_cast<uint64_t>(number);
  order += fmt::format("{:016x}", bits >> 63 != 0 ? ~bits : bits | uint64_t{1} << 63);
}

// Each part ends with a byte below any that could go on.
void AppendOrder(const Datum& value, std::string& order) {
  using enum Datum::Kind;
  const bool is_number = value.kind == kInt || value.kind == kBool || value.kind == kMillionths;
  order += static_cast<char>('a' + static_cast<int>(is_number ? kInt : value.kind));
  if (is_number) AppendOrderOfNumber(value.number, order);
  if (value.kind == kFloat) AppendOrderOfFloat(std::strtod(value.text.c_str(), nullptr), order);
  if (const auto fraction = value.AsFraction()) AppendOrderOfFloat(fraction->get_d(), order);
  for (const char byte : value.text)
    order += byte == '\0' ? std::string("\0\xff", 2) : std::string(1, byte);
  order += '\0';
  for (const Datum& item : value.items) AppendOrder(item, order);
  order += '\0';
}

void RequireFewGroups(const Histogram& histogram) {
  if (histogram.groups.size() <= Histogram::kMostGroups) return;
  throw Error(Reason::kBadSetting,
              fmt::format("--by has more than {} values; group them more coarsely, as with // 100",
                          Histogram::kMostGroups));
}

}  // namespace

void Histogram::Add(const Datum& value, const Integer& addend, uint64_t count) {
  std::string order;
  AppendOrder(value, order);
  const auto [group, is_new] = groups.try_emplace(std::move(order));
  if (std::string text = value.ToResult(); is_new || text < group->second.value) {
    group->second.value = std::move(text);
  }
  if (group->second.value.size() > kMostValueBytes) {
    throw Error(Reason::kBadSetting,
                fmt::format("a value of --by has more than {} bytes: {}", kMostValueBytes,
                            CutShort(group->second.value, kMostValueBytes / 4)));
  }
  group->second.count += count;
  group->second.sum += addend;
  RequireFewGroups(*this);
}

void Histogram::Merge(const Histogram& more) {
  for (const auto& [order, added] : more.groups) {
    Group& group = groups.try_emplace(order, Group{added.value}).first->second;
    group.value = std::min(group.value, added.value);
    group.count += added.count;
    group.sum += added.sum;
  }
  RequireFewGroups(*this);
}

}  // namespace zermelo
