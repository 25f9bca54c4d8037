#include "server/options.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "core/base/text.h"

namespace zermelo::server {

std::variant<Options, int> ParseOptions(int argc, char** argv) {
  constexpr int kMostThreads = 4096;
  Options options;
  Limits& limits = options.limits;
  CLI::App app("Solves two-player games exactly, as a gRPC service.", "zermelod");
  app.set_version_flag("--version", "zermelod " ZERMELO_VERSION);
  app.option_defaults()->always_capture_default();
  app.add_option("--listen", options.listen,
                 "HOST:PORT, where port 0 is any free one, or unix:PATH")
      ->type_name("ADDRESS");
  app.add_option("--memory", limits.memory_bytes, "Memory for all questions together, such as 2G")
      ->transform(CLI::AsSizeValue(true).description(""))
      ->check(CLI::PositiveNumber.description(""))
      ->type_name("SIZE")
      ->default_str(FormatBytes(static_cast<double>(limits.memory_bytes)));
  app.add_option("--threads", limits.threads, "The most threads that one question may use")
      ->check(CLI::Range(1, kMostThreads).description(""));
  app.add_option("--max-running", limits.running, "How many questions are worked on at once")
      ->check(CLI::Range(1, kMostThreads).description(""));
  app.add_option("--max-queued", limits.queued, "How many more may wait; the rest are refused")
      ->check(CLI::Range(0, 1'000'000).description(""));
  app.add_option("--connection-fd", options.connection)->group("");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  return options;
}

}  // namespace zermelo::server
