// Reading credentials, and keeping them out of messages.

#pragma once

#include <string>
#include <string_view>

namespace zermelo::wire {

// The part of an argument that is safe to quote: "--token" of "--token=SECRET", "-t" of "-tSECRET",
// and nothing of an argument that is no option.
std::string OptionName(std::string_view argument);

// These two throw std::runtime_error. Its message names the `option` that gave the path, and quotes
// neither the file nor the path, which may be the secret itself, given by mistake.

// A bearer token, without any byte order mark or surrounding white space.
std::string ReadToken(std::string_view option, const std::string& path);

// Certificates, or a key that is not encrypted. An empty path gives nothing.
std::string ReadPem(std::string_view option, const std::string& path);

}  // namespace zermelo::wire
