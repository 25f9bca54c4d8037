// Reading single words of the command line. Each function throws Error for a bad one, and names
// `option` if it is given.

#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "client/arguments/command.h"

namespace zermelo::client {

// Gives `text` back.
std::string RequireUtf8(const std::string& text);

uint64_t ParseCount(std::string_view option, const std::string& text);
// "500ms", "1m30s", or a number of seconds.
google::protobuf::Duration ParseTime(std::string_view option, const std::string& text);
// "64M", "1.5GiB", or a number of bytes. Units are powers of 1024.
uint64_t ParseSize(std::string_view option, const std::string& text);
// The index of `text` among two or more `words`.
size_t ParseChoice(std::string_view option, const std::string& text,
                   const std::vector<std::string>& words);

// At commas and line ends. Only the server knows whether a space is part of a move.
std::vector<std::string> SplitMoves(const std::string& text);
v1::GameSource ReadRulesFile(const std::string& path);
// A rules file's contents if `word` has a slash or a dot, and otherwise a name.
v1::GameSource ReadGame(const std::string& word);

// The value of a variable, or nothing.
std::string FromEnvironment(const char* name);

}  // namespace zermelo::client
