#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <string>

namespace grpc {
class ServerBuilder;
}  // namespace grpc

namespace zermelo::server {

// `reason` is empty if the status has none.
using CallCounter = std::function<void(const std::string& method, const std::string& code,
                                       const std::string& reason, double seconds)>;

// Logs and counts every call as it ends, and keeps `open_questions` at the number of open calls of
// SolverService. `count_call` may be empty. `open_questions` must outlive the server. It never
// reads metadata, which is where tokens are.
void ObserveCalls(grpc::ServerBuilder& builder, CallCounter count_call,
                  std::atomic<size_t>& open_questions);

}  // namespace zermelo::server
