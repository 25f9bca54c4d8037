// The `name=value` words of a command line. A word that is not one may be a secret, so a message
// quotes it only if it is a short number or a list of numbers.

#pragma once

#include <string>
#include <vector>

#include "zermelo/v1/query.pb.h"

namespace zermelo::client {

// Throws Error, with the spelling that works, if the shell has split a setting or an expression.
std::vector<v1::Setting> ParseSettings(const std::vector<std::string>& words);

// A line on how to write `option`, one of the `arguments`, as a setting. It may be empty.
std::string AdviceOnOption(const std::string& option, const std::vector<std::string>& arguments);

}  // namespace zermelo::client
