// Chomp, by a memo indexed by the rank of the row lengths. Prints the number of winning first
// moves. Usage: chomp HEIGHT WIDTH
#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

namespace {

using Rows = std::array<uint8_t, 32>;

int height;
uint64_t choose[64][64];
std::vector<uint8_t> memo;  // 0 if not met yet, 1 if lost, 2 if won.

bool Wins(const Rows& rows);

int WinningMoves(const Rows& rows, int enough) {
  int count = 0;
  for (int r = 0; r < height; ++r) {
    for (int c = r == 0; c < rows[r]; ++c) {
      Rows next = rows;
      for (int below = r; below < height; ++below) next[below] = std::min<int>(next[below], c);
      if (!Wins(next) && ++count == enough) return count;
    }
  }
  return count;
}

bool Wins(const Rows& rows) {
  uint64_t rank = 0;
  for (int r = 0; r < height; ++r) rank += choose[rows[r] + height - 1 - r][height - r];
  if (memo[rank] == 0) memo[rank] = 1 + WinningMoves(rows, 1);
  return memo[rank] == 2;
}

}  // namespace

int main(int, char** argv) {
  height = std::atoi(argv[1]);
  const int width = std::atoi(argv[2]);
  for (int n = 0; n < 64; ++n) {
    choose[n][0] = 1;
    for (int k = 1; k <= n; ++k) choose[n][k] = choose[n - 1][k - 1] + choose[n - 1][k];
  }
  memo.resize(choose[height + width][height]);
  Rows rows{};
  std::fill_n(rows.begin(), height, width);
  std::printf("%d\n", WinningMoves(rows, -1));
}
