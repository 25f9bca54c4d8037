// Files that the user names for the client to write. Both throw Error, which says `what` it is.

#pragma once

#include <string>
#include <string_view>

namespace zermelo::client {

// So that a bad path is refused before the work is done.
void CheckWritable(std::string_view what, const std::string& path);

void WriteFile(std::string_view what, const std::string& path, std::string_view text);

}  // namespace zermelo::client
