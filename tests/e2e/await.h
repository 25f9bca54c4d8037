#pragma once

#include <chrono>
#include <functional>
#include <stdexcept>
#include <thread>

namespace zermelo::e2e {

// Throws, and so fails the test, if `condition` has not come to hold in two minutes.
inline void Await(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(2);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) throw std::runtime_error("waited in vain");
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

}  // namespace zermelo::e2e
