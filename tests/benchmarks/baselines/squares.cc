// Subtract a square, by an array filled upwards. Prints how many of 0..N are lost.
// Usage: squares N
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

int main(int, char** argv) {
  const long most = std::atol(argv[1]);
  std::vector<uint8_t> lost(most + 1);
  long count = 0;
  for (long n = 0; n <= most; ++n) {
    long root = static_cast<long>(std::sqrt(n));
    while (root > 0 && !lost[n - root * root]) --root;
    count += lost[n] = root == 0;
  }
  std::printf("%ld\n", count);
}
