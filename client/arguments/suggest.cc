#include "client/arguments/suggest.h"

#include <fmt/format.h>

#include <vector>

#include "common/edit_distance.h"

namespace zermelo::client {

std::string Suggest(std::string_view typed, std::span<const std::string> valid) {
  for (const size_t slips : {1, 2}) {
    std::vector<std::string> near;
    for (const std::string& word : valid) {
      const bool begins_it = typed.size() > 2 && word.starts_with(typed);
      const bool too_long = typed.size() > word.size() + slips;
      if (begins_it || (!too_long && EditDistance(typed, word) <= slips)) near.push_back(word);
    }
    if (!near.empty()) return fmt::format("did you mean {}?", fmt::join(near, " or "));
  }
  return fmt::format("the choices are {}", fmt::join(valid, ", "));
}

}  // namespace zermelo::client
