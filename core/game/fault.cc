#include "core/game/fault.h"

#include "absl/container/flat_hash_map.h"

namespace zermelo {

Repetition::Repetition(const char* message, std::vector<Position> way)
    : Fault(Error(Reason::kBadRules, message), std::move(way)) {
  absl::flat_hash_map<Position, size_t> first_seen;
  for (size_t i = 0; i < path.size(); ++i) {
    const auto [entry, is_new] = first_seen.emplace(path[i], i);
    if (is_new) continue;
    cycle_plies = i - entry->second;
    path.resize(i + 1);
  }
}

}  // namespace zermelo
