#include "proto/wire/hosts.h"

#include <arpa/inet.h>
#include <strings.h>

#include <string>

namespace zermelo::wire {
namespace {

bool IsLocalIpv4(const std::string& host) {
  in_addr address{};
  if (inet_pton(AF_INET, host.c_str(), &address) != 1) return false;
  return address.s_addr == INADDR_ANY ||
         ntohl(address.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
}

bool IsLocalIpv6(const std::string& host) {
  constexpr std::string_view kMapped = "::ffff:";
  in6_addr address{};
  if (inet_pton(AF_INET6, host.c_str(), &address) != 1) return false;
  return IN6_IS_ADDR_LOOPBACK(&address) || IN6_IS_ADDR_UNSPECIFIED(&address) ||
         (host.starts_with(kMapped) && IsLocalIpv4(host.substr(kMapped.size())));
}

bool AreAllLocal(std::string_view list) {
  const size_t comma = list.find(',');
  return IsLocalHost(list.substr(0, comma)) &&
         (comma == std::string_view::npos || AreAllLocal(list.substr(comma + 1)));
}

}  // namespace

bool IsLocalHost(std::string_view address) {
  if (address.starts_with('[')) {
    return IsLocalIpv6(std::string(address.substr(1, address.find(']') - 1)));
  }
  const std::string host(address.substr(0, address.rfind(':')));
  return strcasecmp(host.c_str(), "localhost") == 0 || IsLocalIpv4(host);
}

bool IsLocalTarget(std::string_view target) {
  if (target.starts_with("unix:") || target.starts_with("unix-abstract:")) return true;
  for (const std::string_view scheme :
       {"dns:///", "dns:", "ipv4:///", "ipv4:", "ipv6:///", "ipv6:"}) {
    if (target.starts_with(scheme)) return AreAllLocal(target.substr(scheme.size()));
  }
  return IsLocalHost(target);
}

}  // namespace zermelo::wire
