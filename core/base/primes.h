#pragma once

#include <gmpxx.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>

#include "core/base/budget.h"

namespace zermelo {

// Exact.
bool IsPrime(uint64_t n);

// Tests numbers of any size with Baillie-PSW, and remembers its dear answers, since a search meets
// the same position again. Not thread-safe, but it shares those answers with the testers of its
// budget's children.
class PrimeTester {
 public:
  // A test cannot be interrupted, and takes seconds at this size.
  static constexpr size_t kMostBits = 16384;

  // Throws if a number of this many bits is too large to test.
  static void CheckSize(size_t bits);

  explicit PrimeTester(Budget& budget);

  // Tells the budget when a yes is only probable, as it is above 2^64. Throws past kMostBits.
  bool IsPrime(const mpz_class& n);

 private:
  bool PassesSharedTest(const mpz_class& n);

  Budget& budget_;
  std::shared_ptr<PrimeTable> table_;
  std::array<mpz_class, 3> asked_;  // The last large numbers, with the latest at the end.
};

}  // namespace zermelo
