#pragma once

#include <map>
#include <string_view>

namespace zermelo::client {

// The text of each file in the folder `page`, by its name.
const std::map<std::string_view, std::string_view>& PageFiles();

}  // namespace zermelo::client
