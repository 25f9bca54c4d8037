#pragma once

#include <string_view>

namespace zermelo::rules {

// Has `listener` told why, the first time that LLVM is missing or fails. It is called from any
// thread.
void OnFirstCompileFailure(void (*listener)(std::string_view why));

void ReportCompileFailure(std::string_view why);

}  // namespace zermelo::rules
