#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "core/values/forms.h"

namespace zermelo {

inline constexpr size_t kMostValueCharacters = 4'000'000;

// A canonical form in the usual ASCII notation, or nothing if that is longer than
// kMostValueCharacters. The text depends on the value alone.
//
//     -3/2   *   *4   1/4*   ^   v*   ^^   ^3*   {2|-1/2}   {0,*|{0|-1}}   +-1   +-(1*)   +-(*,^)
std::optional<std::string> WriteForm(Forms& forms, Form form);

}  // namespace zermelo
