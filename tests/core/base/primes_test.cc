#include "core/base/primes.h"

#include <gtest/gtest.h>

#include "tests/core/support/errors.h"

namespace zermelo {
namespace {

TEST(Primes, AgreeWithTrialDivision) {
  for (uint64_t n = 0; n < 20'000; ++n) {
    bool is_prime = n >= 2;
    for (uint64_t d = 2; d * d <= n; ++d) is_prime = is_prime && n % d != 0;
    ASSERT_EQ(IsPrime(n), is_prime) << n;
  }
  EXPECT_FALSE(IsPrime(3825123056546413051));  // A strong pseudoprime to the first nine primes.
}

TEST(Primes, AreOnlyProbableAboveAWord) {
  Budget budget;
  PrimeTester tester(budget);
  const mpz_class word = mpz_class(1) << 64;
  EXPECT_TRUE(tester.IsPrime(word - 59));
  EXPECT_FALSE(tester.IsPrime(-word - 13));
  for (int twice = 0; twice < 2; ++twice) EXPECT_FALSE(tester.IsPrime(word + 1));
  EXPECT_FALSE(budget.probable_primes());
  for (int twice = 0; twice < 2; ++twice) EXPECT_TRUE(tester.IsPrime(word + 13));
  EXPECT_TRUE(budget.probable_primes());
  EXPECT_TRUE(testing::Fails([&] { tester.IsPrime(word << 20'000); }, Reason::kLimitPassed));
}

}  // namespace
}  // namespace zermelo
