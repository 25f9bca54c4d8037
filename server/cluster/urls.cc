#include "server/cluster/urls.h"

#include <algorithm>
#include <stdexcept>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "proto/wire/hosts.h"

namespace zermelo::server {
namespace {

// libnats would take an empty host for localhost.
bool IsAddress(absl::string_view host) {
  const size_t colon = host.rfind(':');
  if (colon != absl::string_view::npos && host.back() != ']') {
    int port = 0;
    if (!absl::SimpleAtoi(host.substr(colon + 1), &port) || port < 1 || port > 65535) return false;
    host = host.substr(0, colon);
  }
  const bool is_ipv6 = absl::ConsumePrefix(&host, "[");
  if (is_ipv6 && !absl::ConsumeSuffix(&host, "]")) return false;
  return !host.empty() && std::ranges::all_of(host, [&](char c) {
    return absl::ascii_isalnum(c) || c == '.' || c == '-' || c == '_' || (is_ipv6 && c == ':');
  });
}

}  // namespace

BrokerUrls::BrokerUrls(const std::string& text) {
  for (absl::string_view url : absl::StrSplit(text, ',')) {
    url = absl::StripSuffix(absl::StripAsciiWhitespace(url), "/");
    tls = absl::ConsumePrefix(&url, "tls://") || tls;
    absl::ConsumePrefix(&url, "nats://");
    if (const size_t at = url.rfind('@'); at != absl::string_view::npos) {
      if (!servers.empty() && user.empty() && token.empty()) {  // A comma may have split them.
        throw std::runtime_error(
            "credentials go before the first host, and one with a comma in a file");
      }
      const std::string secret(url.substr(0, at));
      url.remove_prefix(at + 1);
      if (const size_t colon = secret.find(':'); colon == std::string::npos) {
        token = secret;
      } else {
        user = secret.substr(0, colon);
        password = secret.substr(colon + 1);
      }
    }
    if (!IsAddress(url) || password.starts_with("//")) {
      throw std::runtime_error("expected nats://HOST:PORT or tls://HOST:PORT");
    }
    are_local = are_local && wire::IsLocalHost(std::string(url));
    servers.push_back("nats://" + std::string(url));
  }
}

}  // namespace zermelo::server
