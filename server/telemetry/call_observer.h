#pragma once

#include <atomic>
#include <cstddef>

#include "server/telemetry/metrics.h"

namespace grpc {
class ServerBuilder;
}  // namespace grpc

namespace zermelo::server {

// Logs and counts every call as it ends, and keeps `open_questions` at the number of open calls of
// SolverService. `metrics` may be null. Both must outlive the server. It never reads metadata,
// which is where tokens are.
void ObserveCalls(grpc::ServerBuilder& builder, Metrics* metrics,
                  std::atomic<size_t>& open_questions);

}  // namespace zermelo::server
