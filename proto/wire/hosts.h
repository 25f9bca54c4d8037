// Telling whether a connection stays on this machine. No name is looked up, so any name but
// "localhost" counts as another machine's.

#pragma once

#include <string_view>

namespace zermelo::wire {

// Of HOST[:PORT], where an IPv6 host is in brackets. Connecting to 0.0.0.0 or [::] is local too.
bool IsLocalHost(std::string_view address);

// Of a gRPC target: that, or one that begins with unix:, unix-abstract:, dns:, ipv4: or ipv6:.
bool IsLocalTarget(std::string_view target);

}  // namespace zermelo::wire
