// Grundy values of an octal game by the plain quadratic method. Prints their sum over 0..N.
// Usage: octal DIGITS N, such as octal 127 100000
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

int main(int, char** argv) {
  const std::string code = argv[1];
  const long most = std::atol(argv[2]);
  std::vector<uint16_t> grundy(most + 1);
  std::vector<long> reached(1 << 16, -1);
  long sum = 0;
  for (long n = 0; n <= most; ++n) {
    for (long take = 1; take <= static_cast<long>(code.size()) && take <= n; ++take) {
      const int digit = code[take - 1] - '0';
      const long rest = n - take;
      if (rest == 0 && (digit & 1)) reached[0] = n;
      if (rest > 0 && (digit & 2)) reached[grundy[rest]] = n;
      if (!(digit & 4)) continue;
      for (long small = 1; 2 * small <= rest; ++small)
        reached[grundy[small] ^ grundy[rest - small]] = n;
    }
    while (reached[grundy[n]] == n) ++grundy[n];
    sum += grundy[n];
  }
  std::printf("%ld\n", sum);
}
