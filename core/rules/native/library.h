#pragma once

#include <map>
#include <string>
#include <string_view>

#include "core/rules/native/widths.h"

namespace zermelo::rules {

// The files of library/, by name without ".ll".
const std::map<std::string_view, std::string_view>& LibraryFiles();

// The LLVM IR that compiled rules call, for registers of these widths.
std::string Library(Widths widths);

}  // namespace zermelo::rules
