#pragma once

#include <string>

namespace zermelo::client {

// Where a server is, and how to be let in. The texts after the address are paths of files, or
// empty.
struct Endpoint {
  std::string address;   // Empty for a private server, which needs none of the rest.
  std::string data_dir;  // Except this, where it keeps tables. It may be empty.
  std::string token_file;
  bool tls = false;  // Any of the three files implies it.
  std::string tls_ca;
  std::string tls_cert;
  std::string tls_key;
  bool allow_cleartext = false;  // The token may leave this machine without TLS.
};

}  // namespace zermelo::client
