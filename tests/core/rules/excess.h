// What the tests of limits and budgets share.

#pragma once

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <chrono>
#include <thread>

#include "core/query/census.h"
#include "tests/core/rules/sample.h"
#include "tests/core/support/errors.h"

namespace zermelo::testing {

inline constexpr std::chrono::milliseconds kMoment(30);

// `pattern` again and again, with {0} counting from 0 and {1} from 1.
inline std::string Times(size_t count, std::string_view pattern) {
  std::string text;
  for (size_t i = 0; i < count; ++i) text += fmt::format(fmt::runtime(pattern), i, i + 1);
  return text;
}

// On a small budget, which shows that nothing large is made first.
inline ::testing::AssertionResult PassesLimit(const std::string& source, std::string_view limit) {
  return Fails([&] { SolveRules(source, {.memory_bytes = 64 << 20}); }, Reason::kLimitPassed,
               {"my.game:", limit});
}

inline ::testing::AssertionResult StopsAtTheDeadline(const std::string& source) {
  return Fails([&] { SolveRules(source, {.time = kMoment, .memory_bytes = 64 << 20}); },
               Reason::kOutOfTime);
}

inline ::testing::AssertionResult StopsWhenCancelled(const std::string& source) {
  std::stop_source cancel;
  const std::jthread user([&] {
    std::this_thread::sleep_for(kMoment);
    cancel.request_stop();
  });
  return Fails([&] { SolveRules(source, {.cancel = cancel.get_token()}); }, Reason::kCancelled);
}

inline ::testing::AssertionResult RunsOutOfMemoryAndGivesItBack(const std::string& source) {
  Budget budget({.memory_bytes = 8 << 20});
  const auto take_census = [&] {
    QueryContext context({{"my.game", source}}, budget);
    TakeCensus(context);
  };
  const ::testing::AssertionResult failed = Fails(take_census, Reason::kOutOfMemory);
  if (budget.memory_used() == 0) return failed;
  return ::testing::AssertionFailure() << budget.memory_used() << " bytes are still charged";
}

}  // namespace zermelo::testing
