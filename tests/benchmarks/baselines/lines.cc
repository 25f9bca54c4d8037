// Noughts and crosses on a larger board, by a memo indexed in base 3. Prints how many positions can
// be reached, and how many of them are drawn.
// Usage: lines HEIGHT WIDTH RUN
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

namespace {

int cells;
std::vector<uint32_t> lines;
std::vector<uint64_t> weights = {1};
std::vector<int8_t> memo;  // 0 if not met yet, else 2 plus the value.

int Value(uint32_t mine, uint32_t theirs, uint64_t index, int mark) {
  if (memo[index] != 0) return memo[index] - 2;
  int best = -1;
  if (std::none_of(lines.begin(), lines.end(),
                   [&](uint32_t line) { return (theirs & line) == line; })) {
    uint32_t free = ((1u << cells) - 1) & ~(mine | theirs);
    if (free == 0) best = 0;
    for (; free != 0; free &= free - 1) {
      const uint64_t next = index + mark * weights[__builtin_ctz(free)];
      best = std::max(best, -Value(theirs, mine | (free & -free), next, 3 - mark));
    }
  }
  memo[index] = static_cast<int8_t>(best + 2);
  return best;
}

}  // namespace

int main(int, char** argv) {
  const int height = std::atoi(argv[1]), width = std::atoi(argv[2]), run = std::atoi(argv[3]);
  cells = height * width;
  const int steps[4][2] = {{0, 1}, {1, 0}, {1, 1}, {1, -1}};
  for (int cell = 0; cell < cells; ++cell) {
    weights.push_back(3 * weights.back());
    for (const auto& [down, right] : steps) {
      const int last = cell % width + (run - 1) * right;
      if (cell / width + (run - 1) * down >= height || last < 0 || last >= width) continue;
      lines.push_back(0);
      for (int i = 0; i < run; ++i) lines.back() |= 1u << (cell + i * (down * width + right));
    }
  }
  memo.resize(weights.back());
  Value(0, 0, 0, 1);
  std::printf("%ld %ld\n", memo.size() - std::count(memo.begin(), memo.end(), 0),
              std::count(memo.begin(), memo.end(), 2));
}
