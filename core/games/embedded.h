// The rules files of core/games/catalogue, which the build copies into the program.

#pragma once

#include <map>
#include <string_view>

namespace zermelo {

// Each file's text, by its name less ".game".
const std::map<std::string_view, std::string_view>& EmbeddedRules();

}  // namespace zermelo
