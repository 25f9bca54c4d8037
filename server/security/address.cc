#include "server/security/address.h"

#include <fmt/core.h>
#include <netdb.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <memory>
#include <stdexcept>
#include <string_view>
#include <system_error>

#include "absl/strings/numbers.h"

namespace zermelo::server {
namespace {

constexpr std::string_view kUnix = "unix:";

[[noreturn]] void Refuse(const std::string& address, std::string_view cause) {
  throw std::runtime_error(fmt::format("cannot listen on {}: {}", address, cause));
}

void CheckUnixSocket(const std::string& address) {
  const std::string path = address.substr(kUnix.size());
  sockaddr_un name{.sun_family = AF_UNIX};
  if (path.size() >= sizeof name.sun_path) Refuse(address, "the path is too long for a socket");
  path.copy(name.sun_path, path.size());
  const int probe = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0);
  const bool live =
      connect(probe, reinterpret_cast<sockaddr*>(&name), sizeof name) == 0 || errno == EAGAIN;
  close(probe);
  if (live) Refuse(address, "Address already in use");
}

// Zero, or why the address cannot be bound.
int TryToBind(const addrinfo& candidate) {
  const int probe = socket(candidate.ai_family, SOCK_STREAM, 0);
  if (probe < 0) return errno;
  const int yes = 1;
  setsockopt(probe, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  const int error = bind(probe, candidate.ai_addr, candidate.ai_addrlen) == 0 ? 0 : errno;
  close(probe);
  return error;
}

std::unique_ptr<addrinfo, void (*)(addrinfo*)> Resolve(const std::string& address) {
  if (!IsHostAndPort(address)) Refuse(address, "expected HOST:PORT or unix:PATH");
  const size_t colon = address.rfind(':');
  const std::string host =
      address.starts_with('[') ? address.substr(1, colon - 2) : address.substr(0, colon);
  const addrinfo hints{.ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (const int error =
          getaddrinfo(host.c_str(), address.substr(colon + 1).c_str(), &hints, &found);
      error != 0) {
    Refuse(address, gai_strerror(error));
  }
  return {found, freeaddrinfo};
}

bool IsLoopback(const addrinfo& candidate) {
  if (candidate.ai_family == AF_INET) {
    const in_addr& host = reinterpret_cast<const sockaddr_in*>(candidate.ai_addr)->sin_addr;
    return ntohl(host.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
  }
  return candidate.ai_family == AF_INET6 &&
         IN6_IS_ADDR_LOOPBACK(&reinterpret_cast<const sockaddr_in6*>(candidate.ai_addr)->sin6_addr);
}

void CheckPort(const std::string& address) {
  const auto found = Resolve(address);
  for (const addrinfo* candidate = found.get(); candidate != nullptr;
       candidate = candidate->ai_next) {
    // A machine may well lack one of a name's addresses, such as the IPv6 one.
    const int error = TryToBind(*candidate);
    if (error == EADDRINUSE || (error != 0 && found->ai_next == nullptr)) {
      Refuse(address, std::generic_category().message(error));
    }
  }
}

}  // namespace

bool IsHostAndPort(const std::string& address) {
  const size_t colon = address.rfind(':');
  uint32_t port = 0;
  if (colon == std::string::npos || colon == 0 ||
      !absl::SimpleAtoi(address.substr(colon + 1), &port) || port > 65535) {
    return false;
  }
  if (address.starts_with('[')) return address[colon - 1] == ']';
  return !address.starts_with(kUnix) && address.find_first_of(":/@") == colon;
}

void CheckAddressIsFree(const std::string& address) {
  if (address.starts_with(kUnix)) {
    CheckUnixSocket(address);
  } else {
    CheckPort(address);
  }
}

bool IsLoopback(const std::string& address) {
  if (address.starts_with(kUnix)) return true;
  const auto found = Resolve(address);
  for (const addrinfo* candidate = found.get(); candidate != nullptr;
       candidate = candidate->ai_next) {
    if (!IsLoopback(*candidate)) return false;
  }
  return true;
}

std::string WithPort(const std::string& address, int port) {
  if (address.starts_with(kUnix)) return address;
  return fmt::format("{}:{}", address.substr(0, address.rfind(':')), port);
}

}  // namespace zermelo::server
