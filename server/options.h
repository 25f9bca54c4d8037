#pragma once

#include <optional>
#include <string>
#include <variant>

#include "server/scheduling/limits.h"

namespace zermelo::server {

struct Options {
  std::string listen = "127.0.0.1:50051";
  // A connected socket to serve in place of listening: how a client talks to its private server.
  std::optional<int> connection;
  Limits limits = DefaultLimits();
};

// The options, or an exit status once help or a mistake has been printed.
std::variant<Options, int> ParseOptions(int argc, char** argv);

}  // namespace zermelo::server
