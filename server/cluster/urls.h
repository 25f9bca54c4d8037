#pragma once

#include <string>
#include <vector>

#include "server/cluster/options.h"

namespace zermelo::server {

// The value of --nats, with its secrets apart so that the rest is safe to show.
struct BrokerUrls {
  // Throws std::runtime_error, which never quotes `text`, unless it is a list of
  // [nats://|tls://][USER:PASSWORD@|TOKEN@]HOST[:PORT].
  explicit BrokerUrls(const std::string& text);

  std::vector<std::string> servers;  // Each is nats://HOST[:PORT].
  bool tls = false;
  bool are_local = true;
  std::string user;
  std::string password;
  std::string token;
};

inline bool UsesTls(const ClusterOptions& options, const BrokerUrls& urls) {
  return urls.tls || !options.tls_ca.empty() || !options.tls_cert.empty();
}

}  // namespace zermelo::server
