#include "core/games/can_i_win/rules.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

namespace zermelo::can_i_win {

Rules::Rules(int pool, const Integer& target)
    : pool_(pool),
      target_(std::clamp(target, Integer(1), Integer(INT64_MAX)).small()),
      all_(pool / 64 + 1, ~uint64_t{0}) {
  all_.back() >>= 63 - pool % 64;
  all_.front() &= ~uint64_t{1};
}

int64_t Rules::Needed(PositionView position) const {
  int64_t needed = target_;
  for (size_t word = 0; word < all_.size(); ++word) {
    for (uint64_t used = all_[word] & ~position[word]; used != 0; used &= used - 1) {
      needed -= static_cast<int64_t>(word) * 64 + std::countr_zero(used);
    }
  }
  return needed;
}

int Rules::FreeBelow(PositionView position, int limit) {
  for (int top = limit - 1; top > 0; top = top / 64 * 64 - 1) {
    const uint64_t bits = position[top / 64] << (63 - top % 64);
    if (bits != 0) return top - std::countl_zero(bits);
  }
  return 0;
}

std::vector<int> Rules::FreeNumbers(PositionView position) {
  std::vector<int> numbers;
  for (int number = static_cast<int>(position.size()) * 64;
       (number = FreeBelow(position, number)) > 0;) {
    numbers.push_back(number);
  }
  std::ranges::reverse(numbers);
  return numbers;
}

double CountSubsetsBelow(const std::vector<int>& numbers, int64_t limit) {
  constexpr size_t kMostSteps = 4'000'000;
  if (limit <= 0) return 0;
  std::vector<double> ways = {1};  // Of making each sum.
  size_t steps = 0;
  for (const int number : numbers) {
    if (number >= limit || steps > kMostSteps) break;
    ways.resize(std::min<size_t>(limit, ways.size() + number));
    for (size_t sum = ways.size() - 1; std::cmp_greater_equal(sum, number); --sum) {
      ways[sum] += ways[sum - number];
    }
    steps += ways.size();
  }
  return std::accumulate(ways.begin(), ways.end(), 0.0);
}

}  // namespace zermelo::can_i_win
