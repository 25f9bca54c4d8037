#include "core/base/primes.h"

#include <gtest/gtest.h>

#include <vector>

#include "core/base/parallel.h"
#include "tests/core/support/errors.h"

namespace zermelo {
namespace {

TEST(Primes, AgreeWithTrialDivision) {
  for (uint64_t n = 0; n < 100'000; ++n) {
    bool is_prime = n >= 2;
    for (uint64_t d = 2; d * d <= n; ++d) is_prime = is_prime && n % d != 0;
    ASSERT_EQ(IsPrime(n), is_prime) << n;
  }
  EXPECT_FALSE(IsPrime(3825123056546413051));  // A strong pseudoprime to the first nine primes.
}

TEST(Primes, AgreeWithGmpAtEverySize) {
  Budget budget;
  PrimeTester tester(budget);
  gmp_randclass random(gmp_randinit_default);
  const auto check = [&](const mpz_class& n) {
    ASSERT_EQ(tester.IsPrime(n), mpz_probab_prime_p(n.get_mpz_t(), 30) != 0) << n.get_str();
  };
  for (int bits = 16; bits <= 330; ++bits) {
    const mpz_class power = mpz_class(1) << bits;
    const mpz_class start = power + random.get_z_bits(bits);
    for (int i = 0; i < 60; ++i) check(start + i);
    for (int i = bits % 64 == 0 ? -400 : -1; i <= (bits % 64 == 0 ? 400 : 1); ++i) check(power + i);
    mpz_class prime;
    mpz_nextprime(prime.get_mpz_t(), start.get_mpz_t());
    check(prime);
    check(prime * prime);
  }
}

// Each is a strong pseudoprime to base 2 with no small factor, as are Mersenne's composites above.
TEST(Primes, AreNotTheNumbersThatPassHalfOfTheTest) {
  for (const uint64_t n : {1093UL * 1093, 3511UL * 3511, 1373653UL, 25326001UL, 2152302898747UL,
                           3474749660383UL, 341550071728321UL}) {
    EXPECT_FALSE(IsPrime(n)) << n;
  }
  // And these pass the Lucas test.
  for (const uint64_t n : {137549, 161027, 189419, 231703}) EXPECT_FALSE(IsPrime(n)) << n;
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

// The threads want the same tests at once, so each guesses ahead, rightly or past the end.
TEST(Primes, AreTheSameWhenThreadsShareTheTests) {
  const mpz_class base = mpz_class(1) << 600;
  gmp_randclass random(gmp_randinit_default);
  std::vector<mpz_class> numbers;
  numbers.reserve(900);
  for (int i = 0; i < 300; ++i) numbers.emplace_back(base + 2 * i + 1);
  for (int k = 700; k > 200; --k) numbers.emplace_back((mpz_class(1) << k) + 15);
  for (int i = 0; i < 100; ++i) numbers.emplace_back(random.get_z_bits(600));
  std::vector<bool> expected;
  expected.reserve(numbers.size());
  for (const mpz_class& n : numbers) expected.push_back(mpz_probab_prime_p(n.get_mpz_t(), 24) != 0);

  Budget budget;
  const PrimeTester first(budget);
  ParallelFor(3, 3, [&](int /*worker*/, size_t /*item*/) {
    Budget own(budget, {});
    PrimeTester tester(own);
    for (size_t i = 0; i < numbers.size(); ++i) EXPECT_EQ(tester.IsPrime(numbers[i]), expected[i]);
    EXPECT_TRUE(own.probable_primes());
    EXPECT_EQ(own.memory_used(), 0) << "it has no table of its own";
  });
}

}  // namespace
}  // namespace zermelo
