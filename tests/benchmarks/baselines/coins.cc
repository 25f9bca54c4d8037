// Coins in a row, by the usual table over intervals. Prints the first player's total.
// Usage: coins N
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

int main(int, char** argv) {
  const size_t n = std::atol(argv[1]);
  std::vector<int64_t> row(n);
  for (size_t i = 1; i < n; ++i) row[i] = (row[i - 1] * row[i - 1] + 45) % 1'000'000'007;
  // margin[lo][hi - lo], kept whole so that a line of best play could be read off.
  std::vector<std::vector<int64_t>> margin(n + 1);
  margin[n] = {0};
  for (size_t lo = n; lo-- > 0;) {
    margin[lo].resize(n - lo + 1);
    for (size_t size = 1; lo + size <= n; ++size) {
      margin[lo][size] =
          std::max(row[lo] - margin[lo + 1][size - 1], row[lo + size - 1] - margin[lo][size - 1]);
    }
  }
  int64_t total = 0;
  for (const int64_t coin : row) total += coin;
  std::printf("%ld\n", (total + margin[0][n]) / 2);
}
