// The sparse-space method and its periods, against the definition of a Grundy value.

#include <gtest/gtest.h>

#include <algorithm>

#include "core/engines/heaps/heap_values.h"

namespace zermelo::testing {
namespace {

HeapRules OctalRules(const std::string& digits) {
  HeapRules rules = {.end = 1'000'000'000};
  for (size_t i = 0; i < digits.size(); ++i) {
    const int digit = digits[i] - '0';
    if (digit == 0) continue;
    rules.takes.push_back(
        {static_cast<int64_t>(i + 1), (digit & 1) != 0, (digit & 2) != 0, (digit & 4) != 0});
  }
  return rules;
}

std::vector<uint32_t> PlainValues(const HeapRules& rules, int64_t end) {
  std::vector<uint32_t> values;
  for (int64_t heap = 0; heap < end; ++heap) {
    std::vector<char> reached(4096);
    for (const HeapRules::Take& take : rules.takes) {
      const int64_t rest = heap - take.tokens;
      if (rest == 0 && take.may_leave_none) reached[0] = 1;
      if (rest > 0 && take.may_leave_one) reached[values[rest]] = 1;
      const int64_t most = (rest - (rules.splits_unequally ? 1 : 0)) / 2;
      for (int64_t left = 1; take.may_leave_two && left <= most; ++left)
        reached[values[left] ^ values[rest - left]] = 1;
    }
    values.push_back(static_cast<uint32_t>(std::ranges::find(reached, 0) - reached.begin()));
  }
  return values;
}

void ExpectPlainValues(const HeapRules& rules, int64_t end) {
  Budget budget({.threads = 2});
  HeapValues values(rules, budget);
  values.Extend(end);
  const std::vector<uint32_t> plain = PlainValues(rules, end);
  for (int64_t heap = 0; heap < end; ++heap) ASSERT_EQ(values.Of(heap), plain[heap]) << heap;
  if (const auto& period = values.period(); period && period->from > 0) {
    EXPECT_NE(values.At(period->from - 1), values.At(period->from - 1 + period->length));
  }
}

TEST(Heaps, EveryCodeOfUpToThreeDigitsHasItsPlainValues) {
  for (int code = 1; code < 512; ++code) {
    const std::string digits =
        std::to_string(code >> 6) + std::to_string(code >> 3 & 7) + std::to_string(code & 7);
    SCOPED_TRACE(digits);
    ExpectPlainValues(OctalRules(digits), 500);
  }
}

// These are far enough for values to be guessed, and for some guesses to be wrong.
TEST(Heaps, GuessedValuesAreThePlainOnes) {
  for (const char* digits : {"16", "56", "127", "354"}) {
    SCOPED_TRACE(digits);
    ExpectPlainValues(OctalRules(digits), 12'000);
  }
  ExpectPlainValues(
      {.takes = {{.tokens = 0, .may_leave_two = true}}, .end = 100'000, .splits_unequally = true},
      12'000);
}

}  // namespace
}  // namespace zermelo::testing
