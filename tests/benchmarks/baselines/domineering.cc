// Domineering, by plain search in the rules' order with a table that forgets. Prints the winner.
// Usage: domineering ROWS COLUMNS
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

namespace {

int columns;
uint64_t not_last_column;
std::vector<uint64_t> table(1 << 25);

bool Wins(uint64_t free, int turn) {
  const uint64_t key = free << 2 | turn << 1;
  uint64_t& slot = table[key * 0x9e3779b97f4a7c15 >> 39];
  if ((slot & ~uint64_t{1}) == key) return slot & 1;
  const int step = turn ? 1 : columns;
  bool wins = false;
  for (uint64_t cells = free & free >> step & (turn ? not_last_column : ~uint64_t{0});
       cells && !wins; cells &= cells - 1) {
    const uint64_t cell = cells & -cells;
    wins = !Wins(free ^ cell ^ cell << step, 1 - turn);
  }
  slot = key | wins;
  return wins;
}

}  // namespace

int main(int, char** argv) {
  const int rows = std::atoi(argv[1]);
  columns = std::atoi(argv[2]);
  for (int cell = 0; cell < rows * columns; ++cell)
    not_last_column |= uint64_t{cell % columns != columns - 1} << cell;
  std::puts(Wins((uint64_t{1} << rows * columns) - 1, 0) ? "WINNER_FIRST" : "WINNER_SECOND");
}
