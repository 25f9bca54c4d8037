#include "client/arguments/suggest.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>
#include <vector>

namespace zermelo::client {
namespace {

// Whether `slips` wrong, missing, extra or swapped letters explain the difference.
bool Within(int slips, std::string_view a, std::string_view b) {
  const size_t same = std::ranges::mismatch(a, b).in1 - a.begin();
  a.remove_prefix(same);
  b.remove_prefix(same);
  if (a.empty() || b.empty()) return std::cmp_less_equal(a.size() + b.size(), slips);
  if (--slips < 0) return false;
  const bool swapped = a.size() > 1 && b.size() > 1 && a[0] == b[1] && a[1] == b[0];
  return Within(slips, a.substr(1), b) || Within(slips, a, b.substr(1)) ||
         Within(slips, a.substr(1), b.substr(1)) ||
         (swapped && Within(slips, a.substr(2), b.substr(2)));
}

}  // namespace

std::string Suggest(std::string_view typed, std::span<const std::string> valid) {
  for (const int slips : {1, 2}) {
    std::vector<std::string> near;
    for (const std::string& word : valid) {
      const bool begins_it = typed.size() > 2 && word.starts_with(typed);
      if (begins_it || Within(slips, typed, word)) near.push_back(word);
    }
    if (!near.empty()) return fmt::format("did you mean {}?", fmt::join(near, " or "));
  }
  return fmt::format("the choices are {}", fmt::join(valid, ", "));
}

}  // namespace zermelo::client
