// libnats's handles and errors, for the files that call it.

#pragma once

#include <nats/nats.h>

#include <memory>
#include <string>
#include <string_view>

namespace zermelo::server::nats {

// For the code of a JetStream error. It has no zero, and this is never looked for.
inline constexpr jsErrCode kNoCode = JSBadRequestErr;

template <auto kDestroy>
struct Destroyer {
  void operator()(auto* handle) const { kDestroy(handle); }
};

template <typename Handle, auto kDestroy>
using Owned = std::unique_ptr<Handle, Destroyer<kDestroy>>;

using Settings = Owned<natsOptions, natsOptions_Destroy>;
using Subscription = Owned<natsSubscription, natsSubscription_Destroy>;

// Throws BrokerError, "cannot WHAT: cause", unless this thread's last call gave NATS_OK.
void Check(natsStatus status, std::string_view what);

std::string LastError(natsConnection* connection);

}  // namespace zermelo::server::nats
