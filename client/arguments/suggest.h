#pragma once

#include <span>
#include <string>
#include <string_view>

namespace zermelo::client {

// "did you mean solve?", or if none of the `valid` words is near, "the choices are ...".
std::string Suggest(std::string_view typed, std::span<const std::string> valid);

}  // namespace zermelo::client
