#include "server/cluster/libnats.h"

#include <fmt/core.h>

#include "server/cluster/broker.h"

namespace zermelo::server::nats {
namespace {

// The library's own words for this thread's last failure, without the location in its source.
std::string Cause(natsStatus status) {
  natsStatus last = NATS_OK;
  const char* said = nats_GetLastError(&last);
  std::string text = said != nullptr && last == status ? said : "";
  const size_t location = text.find("): ");
  if (text.starts_with('(') && location != std::string::npos) text.erase(0, location + 3);
  if (status == NATS_NO_RESPONDERS) return "nothing answers; does the broker run with --jetstream?";
  return text.empty() ? natsStatus_GetText(status) : text;
}

// NATS_SYS_ERROR is a name that does not resolve, as a container's before it starts. A port that is
// forwarded to a broker that is down accepts a connection, and then closes it.
bool IsAbsence(natsStatus status) {
  return status == NATS_NO_SERVER || status == NATS_TIMEOUT || status == NATS_SYS_ERROR ||
         status == NATS_IO_ERROR || status == NATS_CONNECTION_CLOSED ||
         status == NATS_CONNECTION_DISCONNECTED;
}

}  // namespace

void Check(natsStatus status, std::string_view what) {
  if (status == NATS_OK) return;
  throw BrokerError(fmt::format("cannot {}: {}", what, Cause(status)), !IsAbsence(status));
}

std::string LastError(natsConnection* connection) {
  const char* text = nullptr;
  const natsStatus status = natsConnection_GetLastError(connection, &text);
  return text != nullptr && *text != '\0' ? text : natsStatus_GetText(status);
}

}  // namespace zermelo::server::nats
