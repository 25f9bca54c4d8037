#pragma once

#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"

namespace zermelo::rules {

// For developers. If the variable ZERMELO_DUMP_IR names a folder, writes `text` there, to a new
// file whose name is a serial number and then `name`.
void DumpIr(std::string_view name, absl::FunctionRef<std::string()> text);

}  // namespace zermelo::rules
