#include <fmt/core.h>

#include <csignal>
#include <cstdlib>
#include <exception>

#include "absl/synchronization/mutex.h"
#include "server/options.h"
#include "server/server.h"

namespace zermelo::server {
namespace {

[[noreturn]] void Serve(const Options& options) {
  // Blocked before any thread starts, so that only sigwait sees them.
  sigset_t stop_signals;
  sigemptyset(&stop_signals);
  sigaddset(&stop_signals, SIGINT);
  sigaddset(&stop_signals, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &stop_signals, nullptr);
  std::signal(SIGPIPE, SIG_IGN);
  // Debian's Abseil has this on even in release builds, and it slows every lock in gRPC.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);

  Server server(options);
  if (!options.connection) fmt::print(stderr, "zermelod: listening on {}\n", server.address());
  int signal = 0;
  sigwait(&stop_signals, &signal);
  server.Stop();
  std::_Exit(0);  // A worker may be seconds from the end of a step that cannot be interrupted.
}

}  // namespace
}  // namespace zermelo::server

int main(int argc, char** argv) {
  try {
    const auto parsed = zermelo::server::ParseOptions(argc, argv);
    if (const int* status = std::get_if<int>(&parsed)) return *status;
    zermelo::server::Serve(std::get<zermelo::server::Options>(parsed));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "zermelod: %s\n", error.what());
    return 1;
  }
}
