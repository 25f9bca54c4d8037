// Dots and boxes, by an array over the sets of sides drawn. Prints the first player's margin.
// Usage: boxes ROWS COLUMNS
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

int main(int, char** argv) {
  const int rows = std::atoi(argv[1]), columns = std::atoi(argv[2]);
  const int across = (rows + 1) * columns, sides = across + rows * (columns + 1);
  std::vector<std::vector<uint64_t>> boxes_of(sides);
  for (int r = 0; r < rows; ++r) {
    for (int c = 0; c < columns; ++c) {
      const int left = across + r * (columns + 1) + c;
      const int box[] = {r * columns + c, (r + 1) * columns + c, left, left + 1};
      uint64_t mask = 0;
      for (const int side : box) mask |= uint64_t{1} << side;
      for (const int side : box) boxes_of[side].push_back(mask);
    }
  }
  const uint64_t all = (uint64_t{1} << sides) - 1;
  std::vector<int8_t> margin(all + 1);
  for (uint64_t drawn = all; drawn-- > 0;) {
    int best = -128;
    for (uint64_t free = all & ~drawn; free != 0; free &= free - 1) {
      const uint64_t next = drawn | (free & -free);
      int closed = 0;
      for (const uint64_t box : boxes_of[__builtin_ctzll(free)]) closed += (next & box) == box;
      best = std::max(best, closed > 0 ? closed + margin[next] : -margin[next]);
    }
    margin[drawn] = static_cast<int8_t>(best);
  }
  std::printf("%d\n", margin[0]);
}
