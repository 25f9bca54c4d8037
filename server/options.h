#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <variant>

#include "server/cluster/options.h"
#include "server/jobs/options.h"
#include "server/log/log.h"
#include "server/scheduling/limits.h"
#include "server/security/options.h"

namespace zermelo::server {

struct Options {
  std::string listen = "127.0.0.1:50051";
  // A connected socket to serve instead of listening: how a client talks to its private server.
  std::optional<int> connection;
  Limits limits = DefaultLimits();
  int request_bytes = 4 << 20;
  int streams = 1024;  // Calls at once on one connection.
  std::chrono::milliseconds drain_time = std::chrono::seconds(5);
  JobOptions jobs;
  SecurityOptions security;
  ClusterOptions cluster;
  std::string health_listen;  // Empty for none, as is the next.
  std::string metrics_listen;
  LogLevel log_level = LogLevel::kInfo;
};

// The options from the arguments and the environment, or an exit status once help or a mistake has
// been printed.
std::variant<Options, int> ParseOptions(int argc, char** argv);

}  // namespace zermelo::server
