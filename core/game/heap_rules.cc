#include "core/game/heap_rules.h"

#include <algorithm>

namespace zermelo {

std::vector<HeapRules::Run> HeapRules::RunsOf(int64_t tokens) const {
  std::vector<Run> runs;
  for (const Take& take : takes) {
    const int64_t rest = tokens - take.tokens;
    if (rest < 0) continue;
    if (is_row) {
      runs.push_back({take.tokens, 0, rest + 1});
      continue;
    }
    if (rest == 0 ? take.may_leave_none : take.may_leave_one) runs.push_back({take.tokens, 0, 1});
    const int64_t splits = (splits_unequally ? rest - 1 : rest) / 2;
    if (take.may_leave_two && splits > 0) runs.push_back({take.tokens, 1, splits});
  }
  return runs;
}

int64_t HeapRules::most_taken() const {
  return takes.empty() ? 0 : std::ranges::max(takes, {}, &Take::tokens).tokens;
}

bool HeapRules::splits() const { return std::ranges::any_of(takes, &Take::may_leave_two); }

}  // namespace zermelo
