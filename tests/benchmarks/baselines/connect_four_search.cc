// Connect Four, by alpha-beta with a table of bounds, centre first, looking one move ahead for a
// win. Prints the winner.
// Usage: connect_four_search WIDTH HEIGHT
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

namespace {

int stride;
std::vector<uint64_t> bottoms, columns;
std::vector<uint64_t> table(1 << 25);  // | key: 60 | lower + 1: 2 | upper + 1: 2 |

bool HasLine(uint64_t discs) {
  for (const int step : {1, stride - 1, stride, stride + 1}) {
    const uint64_t pairs = discs & discs >> step;
    if (pairs & pairs >> 2 * step) return true;
  }
  return false;
}

int Value(uint64_t mine, uint64_t theirs, int alpha, int beta) {
  uint64_t discs[16];
  int count = 0;
  for (size_t c = 0; c < columns.size(); ++c) {
    const uint64_t disc = ((mine | theirs) + bottoms[c]) & columns[c];
    if (disc == 0) continue;
    if (HasLine(mine | disc)) return 1;
    discs[count++] = disc;
  }
  if (count == 0) return 0;
  const uint64_t key = mine + (mine | theirs) + 1;
  uint64_t& slot = table[key * 0x9e3779b97f4a7c15 >> 39];
  int lower = -1, upper = 1;
  if (slot >> 4 == key) lower = int(slot >> 2 & 3) - 1, upper = int(slot & 3) - 1;
  if (lower >= beta || lower == upper) return lower;
  if (upper <= alpha) return upper;
  alpha = std::max(alpha, lower);
  beta = std::min(beta, upper);
  int best = -1;
  for (int i = 0; i < count && best < beta; ++i) {
    best = std::max(best, -Value(theirs, mine | discs[i], -beta, -std::max(alpha, best)));
  }
  if (best > alpha) lower = best;
  if (best < beta) upper = best;
  slot = key << 4 | (lower + 1) << 2 | (upper + 1);
  return best;
}

}  // namespace

int main(int, char** argv) {
  const int width = std::atoi(argv[1]), height = std::atoi(argv[2]);
  stride = height + 1;
  for (int gap = 0; gap < width; ++gap) {
    for (int c = 0; c < width; ++c) {
      if (std::abs(2 * c + 1 - width) != gap) continue;
      bottoms.push_back(uint64_t{1} << c * stride);
      columns.push_back(((uint64_t{1} << height) - 1) << c * stride);
    }
  }
  const int value = Value(0, 0, -1, 1);
  std::puts(value > 0 ? "WINNER_FIRST" : value < 0 ? "WINNER_SECOND" : "WINNER_DRAW");
}
