#pragma once

#include <chrono>
#include <string>

#include "server/cluster/version.h"

namespace zermelo::server {

struct ClusterOptions {
  std::string urls;  // Of the broker, with commas between. Empty for a server that works alone.
  bool is_worker = false;

  std::string user;
  std::string password_file;
  std::string token_file;
  std::string creds_file;
  std::string tls_ca;
  std::string tls_cert;
  std::string tls_key;

  std::chrono::milliseconds ack_wait = std::chrono::seconds(10);
  int attempts = 5;  // That may come to nothing in a row, before a piece is given up.
  std::string version = ClusterVersion();
};

}  // namespace zermelo::server
