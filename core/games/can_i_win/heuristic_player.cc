#include "core/games/can_i_win/heuristic_player.h"

#include <algorithm>
#include <string>
#include <vector>

namespace zermelo::can_i_win {
namespace {

class HeuristicPlayer final : public Player {
 public:
  explicit HeuristicPlayer(const Rules& rules) : rules_(rules) {}

  size_t Choose(PositionView position, std::span<const std::string> played,
                Random& random) override {
    const std::vector<int> free = Rules::FreeNumbers(position);
    const int64_t needed = rules_.Needed(position);
    if (needed <= free.back()) return std::ranges::lower_bound(free, needed) - free.begin();
    if (needed <= rules_.pool()) return 0;
    if (!played.empty()) {
      const int half = rules_.pool() / 2;
      const size_t small = std::ranges::upper_bound(free, half) - free.begin();
      const size_t large = free.size() - small;
      const bool answers_small = std::stoi(played.back()) <= half;
      if (answers_small && large > 0) return small + random.Below(large);
      if (!answers_small && small > 0) return random.Below(small);
    }
    return random.Below(free.size());
  }

 private:
  const Rules& rules_;
};

}  // namespace

std::unique_ptr<Player> NewHeuristicPlayer(const Rules& rules) {
  return std::make_unique<HeuristicPlayer>(rules);
}

}  // namespace zermelo::can_i_win
