#pragma once

#include <optional>
#include <string>
#include <vector>

namespace zermelo::client {

// Whether a person is typing, and reading the output.
bool IsInteractive();

// Reads a line of standard input, or nothing at its end. On a terminal the line can be edited,
// earlier ones recalled, and `words` completed with Tab. Otherwise it is echoed after the prompt,
// if there is one, so that the output reads the same.
std::optional<std::string> Ask(const std::string& prompt, const std::vector<std::string>& words);

}  // namespace zermelo::client
