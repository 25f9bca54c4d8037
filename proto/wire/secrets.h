// Reading credentials, and keeping them out of messages.

#pragma once

#include <string>
#include <string_view>

namespace zermelo::wire {

// The part of an argument that is safe to quote: "--token" of "--token=SECRET", "-t" of "-tSECRET",
// and nothing of an argument that is no option.
std::string OptionName(std::string_view argument);

// These two throw std::runtime_error, with a message that names the file and never quotes it.

// A bearer token, without any byte order mark or surrounding white space.
std::string ReadToken(const std::string& path);

// Certificates, or a key that is not encrypted. An empty path gives nothing.
std::string ReadPem(const std::string& path);

}  // namespace zermelo::wire
