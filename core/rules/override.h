#pragma once

#include <utility>

namespace zermelo::rules {

// Gives a variable a value for as long as this lives.
template <typename T>
class Override {
 public:
  Override(T& variable, T value)
      : variable_(variable), old_(std::exchange(variable, std::move(value))) {}
  ~Override() { variable_ = std::move(old_); }
  Override(const Override&) = delete;
  Override& operator=(const Override&) = delete;

 private:
  T& variable_;
  T old_;
};

}  // namespace zermelo::rules
