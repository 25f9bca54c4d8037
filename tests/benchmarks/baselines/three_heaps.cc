// Wythoff with three heaps, by an array filled upwards. Prints the sum of x + y + z over the lost
// positions with x <= y <= z <= N.
// Usage: three_heaps N
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

int main(int, char** argv) {
  const long side = std::atol(argv[1]) + 1;
  std::vector<uint8_t> lost(side * side * side);
  const auto at = [&](long x, long y, long z) -> uint8_t& {
    return lost[(x * side + y) * side + z];
  };
  const auto wins = [&](long x, long y, long z) {
    for (int choice = 1; choice < 8; ++choice) {
      const long i = choice >> 2, j = choice >> 1 & 1, k = choice & 1;
      const long most = std::min({i ? x : side, j ? y : side, k ? z : side});
      for (long n = 1; n <= most; ++n) {
        if (at(x - i * n, y - j * n, z - k * n)) return true;
      }
    }
    return false;
  };
  long sum = 0;
  for (long x = 0; x < side; ++x) {
    for (long y = x; y < side; ++y) {
      for (long z = y; z < side; ++z) {
        if (wins(x, y, z)) continue;
        at(x, y, z) = at(x, z, y) = at(y, x, z) = at(y, z, x) = at(z, x, y) = at(z, y, x) = 1;
        sum += x + y + z;
      }
    }
  }
  std::printf("%ld\n", sum);
}
