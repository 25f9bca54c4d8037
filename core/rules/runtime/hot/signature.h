// Calls a function of the runtime by its signature: see ir/routine.h.

#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "core/rules/runtime/hot/runtime.h"

namespace zermelo::rules {

template <size_t kSize>
struct Signature {
  // NOLINTNEXTLINE(google-explicit-constructor,modernize-avoid-c-arrays): it is made of a literal.
  constexpr Signature(const char (&text)[kSize]) {
    for (size_t i = 0; i < kSize; ++i) letters[i] = text[i];
  }

  static constexpr size_t kArity = kSize - 3;
  constexpr char result() const { return letters[kSize - 2]; }

  std::array<char, kSize> letters{};
};

// Whether a result of this type has this letter, where ints and sets are held as Words. The
// interpreter goes by the type and native code by the letter, so they must agree.
template <typename Result>
constexpr bool HasLetter(char letter) {
  using Plain = std::remove_cvref_t<Result>;
  if (letter == 'n') return std::is_same_v<Plain, int64_t>;
  if (letter == 'b') return std::is_same_v<Plain, bool>;
  return letter == 'o' ? std::is_same_v<Plain, Object> : std::is_same_v<Plain, Word>;
}

}  // namespace zermelo::rules

// A lambda that takes a runtime and arguments, and calls this function with or without the runtime.
#define ZERMELO_CALLER(...)                                           \
  [](auto& runtime, auto&&... arguments) -> decltype(auto) {          \
    if constexpr (requires { __VA_ARGS__(runtime, arguments...); }) { \
      return __VA_ARGS__(runtime, arguments...);                      \
    } else {                                                          \
      return __VA_ARGS__(arguments...);                               \
    }                                                                 \
  }
