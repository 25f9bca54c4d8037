// The files that hold credentials. Each function throws std::runtime_error, with a message that
// names the file and never quotes it.

#pragma once

#include <string>

namespace zermelo::wire {

// A bearer token, without any byte order mark or surrounding white space.
std::string ReadToken(const std::string& path);

// Certificates, or a key that is not encrypted. An empty path gives nothing.
std::string ReadPem(const std::string& path);

}  // namespace zermelo::wire
