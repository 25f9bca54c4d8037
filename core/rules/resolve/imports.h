// Binds the names that a file does not define itself. Each gives kUndefined if it finds nothing.

#pragma once

#include <string_view>

#include "core/rules/resolve/resolve.h"

namespace zermelo::rules {

// By its name in the Universe.
Binding BindBuiltin(Universe universe, std::string_view name);
Binding BindMember(Universe universe, std::string_view module, std::string_view member);
// `source` is the child of a kImport.
Binding BindImport(Universe universe, const Node& source);
// Among the file's imports, and then among the names that need none.
Binding BindOutside(Universe universe, const Module& file, std::string_view name);

}  // namespace zermelo::rules
