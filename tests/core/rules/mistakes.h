// What the tests of errors share.

#pragma once

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

#include "tests/core/rules/sample.h"
#include "tests/core/support/errors.h"

namespace zermelo::testing {

// Rules with a '$' where the caret should point, and part of what should be said.
using Mistake = std::pair<std::string, std::string_view>;

// Each message must also have `context`.
inline void ExpectRefused(std::initializer_list<Mistake> mistakes,
                          Reason reason = Reason::kBadRules, std::string_view context = "") {
  for (const Mistake& mistake : mistakes) {
    std::string source = mistake.first;
    const size_t at = source.find('$');
    source.erase(at, 1);
    const std::string before = source.substr(0, at);
    const size_t start = before.rfind('\n') + 1;
    const std::string place =
        fmt::format("my.game:{}:{}: ", std::ranges::count(before, '\n') + 1, at - start + 1);
    const std::string excerpt =
        fmt::format("\n    {}\n    {}^", source.substr(start, source.find('\n', at) - start),
                    std::string(at - start, ' '));
    EXPECT_TRUE(
        Fails([&] { SolveRules(source); }, reason, {place, mistake.second, excerpt, context}))
        << mistake.first;
  }
}

inline std::string WithField(const std::string& field) {
  return "class State:\n " + field + kMoves;
}

}  // namespace zermelo::testing
