#pragma once

#include <string>

namespace zermelo::server {

// Each text is the path of a file, or empty.
struct SecurityOptions {
  std::string tls_cert;
  std::string tls_key;
  std::string tls_client_ca;
  std::string token_file;
  bool allow_unauthenticated = false;  // Beyond loopback.
  bool allow_cleartext = false;        // A secret may cross the network without TLS.
};

}  // namespace zermelo::server
