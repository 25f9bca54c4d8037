#pragma once

#include <gtest/gtest.h>

#include <initializer_list>
#include <string>
#include <string_view>

#include "core/base/error.h"

namespace zermelo::testing {

// Whether `work` throws Error for `reason`, with every one of `texts` in its message.
template <typename Work>
::testing::AssertionResult Fails(const Work& work, Reason reason,
                                 std::initializer_list<std::string_view> texts = {}) {
  try {
    work();
  } catch (const Error& error) {
    const std::string message = error.what();
    if (error.reason() != reason)
      return ::testing::AssertionFailure() << "wrong reason: " << message;
    for (const std::string_view text : texts) {
      if (message.find(text) != std::string::npos) continue;
      return ::testing::AssertionFailure() << "no \"" << text << "\" in: " << message;
    }
    return ::testing::AssertionSuccess();
  }
  return ::testing::AssertionFailure() << "it did not fail";
}

}  // namespace zermelo::testing
