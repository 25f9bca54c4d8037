// One bit per subset of used numbers, 64 subsets per word, one thread, no hand-written SIMD.
// g++ -O3 -march=native can_i_win_sliced.cc -o sliced && ./sliced POOL TARGET   (pool >= 6, target
// reachable)
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

// kWithout[i] marks the 32 subsets of 1..6 that lack the number i + 1.
static constexpr uint64_t kWithout[6] = {0x5555555555555555, 0x3333333333333333,
                                         0x0f0f0f0f0f0f0f0f, 0x00ff00ff00ff00ff,
                                         0x0000ffff0000ffff, 0x00000000ffffffff};
// over[needed] marks the subsets of 1..6 that sum to at least `needed`.
static uint64_t over[22];

static uint64_t SolveWord(uint64_t wins_outside, uint64_t finished) {
  uint64_t wins = wins_outside & ~finished;
  while (true) {
    uint64_t next = wins_outside;
    for (int i = 0; i < 6; ++i) next |= (~wins >> (1 << i)) & kWithout[i];
    next &= ~finished;
    if (next == wins) return wins;
    wins = next;
  }
}

// On entry a bit is set if the mover wins with a number above n; on exit, with any number.
static void Solve(uint64_t* wins, int n, int needed) {
  const size_t words = size_t{1} << (n - 6);
  if (needed <= 0) {
    std::memset(wins, 0, words * 8);
  } else if (n == 6) {
    *wins = SolveWord(*wins, needed <= 21 ? over[needed] : 0);
  } else {
    const size_t half = words / 2;
    Solve(wins + half, n - 1, needed - n);  // n is used
    for (size_t i = 0; i < half; ++i) wins[i] |= ~wins[half + i];
    Solve(wins, n - 1, needed);  // n is free
  }
}

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  for (int subset = 0; subset < 64; ++subset) {
    int sum = 0;
    for (int i = 0; i < 6; ++i) sum += (subset >> i & 1) * (i + 1);
    for (int needed = 0; needed <= sum; ++needed) over[needed] |= uint64_t{1} << subset;
  }
  const int pool = std::atoi(argv[1]);
  std::vector<uint64_t> wins(size_t{1} << (pool - 6));
  Solve(wins.data(), pool, std::atoi(argv[2]));
  std::puts(wins[0] & 1 ? "WINNER_FIRST" : "WINNER_SECOND");
}
