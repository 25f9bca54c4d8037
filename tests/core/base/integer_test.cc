#include "core/base/integer.h"

#include <gtest/gtest.h>

#include <vector>

namespace zermelo {
namespace {

// Numbers on either side of every size at which the representation changes.
std::vector<mpz_class> EdgeCases() {
  std::vector<mpz_class> numbers;
  for (const int bits : {0, 1, 62, 63, 64, 65, 200}) {
    for (const int offset : {-1, 0, 1}) {
      numbers.emplace_back((mpz_class(1) << bits) + offset);
      numbers.emplace_back(-(mpz_class(1) << bits) + offset);
    }
  }
  return numbers;
}

TEST(Integer, AgreesWithGmpAcrossTheWordBoundary) {
  for (const mpz_class& a : EdgeCases()) {
    EXPECT_EQ((-Integer(a)).ToMpz(), -a);
    EXPECT_EQ(Integer(a).sign(), sgn(a));
    EXPECT_EQ(Integer::Parse(a.get_str()), Integer(a));
    for (const mpz_class& b : EdgeCases()) {
      const Integer sum = Integer(a) + Integer(b);
      EXPECT_EQ(sum.ToString(), mpz_class(a + b).get_str());
      EXPECT_EQ(sum.is_small(), mpz_class(a + b).fits_slong_p());
      EXPECT_EQ((Integer(a) - Integer(b)).ToMpz(), a - b);
      EXPECT_EQ(Integer(a) < Integer(b), a < b);
      EXPECT_EQ(Integer(a) == Integer(b), a == b);
    }
  }
}

TEST(Integer, ParsesOnlyDecimalNumbers) {
  EXPECT_EQ(Integer::Parse("010"), 10);
  for (const char* text : {"", "-", "1 2", "0x10", "1.5", "ten"}) {
    EXPECT_EQ(Integer::Parse(text), std::nullopt) << text;
  }
}

}  // namespace
}  // namespace zermelo
