// Every subtraction game with three amounts up to MOST, each by an array filled upwards. Prints how
// many of them the first player wins from a heap of N.
// Usage: subtraction_sets MOST N
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

int main(int, char** argv) {
  const long most = std::atol(argv[1]), heap = std::atol(argv[2]);
  std::vector<uint8_t> lost(heap + 1);
  long count = 0;
  for (long a = 1; a <= most; ++a) {
    for (long b = a + 1; b <= most; ++b) {
      for (long c = b + 1; c <= most; ++c) {
        const std::vector<long> allowed = {c, b, a};
        for (long n = 0; n <= heap; ++n) {
          bool wins = false;
          for (const long take : allowed) {
            // NOLINTNEXTLINE(bugprone-assignment-in-if-condition)
            if (take <= n && (wins = lost[n - take])) break;
          }
          lost[n] = !wins;
        }
        count += !lost[heap];
      }
    }
  }
  std::printf("%ld\n", count);
}
