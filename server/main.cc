#include <fmt/core.h>
#include <sys/resource.h>

#include <chrono>
#include <csignal>
#include <cstdlib>
#include <exception>

#include "absl/synchronization/mutex.h"
#include "core/rules/native/failure_listener.h"
#include "core/rules/native/mode.h"
#include "core/rules/rules.h"
#include "server/cluster/worker.h"
#include "server/options.h"
#include "server/security/address.h"
#include "server/security/listening.h"
#include "server/server.h"

namespace zermelo::server {
namespace {

void Announce(const Options& options, const Server& server) {
  fmt::print(stderr, "zermelod: listening on {}\n", server.address());
  if (!options.metrics_listen.empty()) {
    fmt::print(stderr, "zermelod: metrics at http://{}/metrics\n", server.metrics_address());
  }
  if (!options.health_listen.empty()) {
    fmt::print(stderr, "zermelod: health checks at {}\n", server.health_address());
  }
  if (options.security.tls_cert.empty() && !IsLoopback(options.listen)) {
    Log(LogLevel::kWarning, "no_tls", {{"message", "calls cross the network in the clear"}});
  }
}

// Until the work is done, the time is up, or another signal comes.
template <typename Service>
void Drain(Service& server, std::chrono::milliseconds time, const sigset_t& stop_signals) {
  constexpr timespec kPause = {.tv_nsec = 10'000'000};
  server.Drain();
  Log(LogLevel::kInfo, "draining", {{"seconds", std::chrono::duration<double>(time).count()}});
  const auto deadline = std::chrono::steady_clock::now() + time;
  while (server.busy() && std::chrono::steady_clock::now() < deadline) {
    if (sigtimedwait(&stop_signals, nullptr, &kPause) > 0) return;
  }
}

template <typename Service>
[[noreturn]] void StopAndExit(Service& server, int signal, const Options& options,
                              const sigset_t& stop_signals) {
  if (signal != SIGINT) Drain(server, options.drain_time, stop_signals);
  server.Stop();
  Log(LogLevel::kInfo, "stopped");
  FlushLog();
  std::_Exit(0);  // A thread may be seconds from the end of a step that cannot be interrupted.
}

[[noreturn]] void Work(const Options& options, const sigset_t& stop_signals) {
  constexpr timespec kPause = {.tv_nsec = 200'000'000};
  Worker worker(options.cluster, options.limits, options.jobs.data_dir);
  fmt::print(stderr, "zermelod: working for {}\n", worker.broker().address());
  worker.Start();
  int signal = 0;
  while ((signal = sigtimedwait(&stop_signals, nullptr, &kPause)) < 0) {
    if (const auto why = worker.broker().refusal()) throw std::runtime_error(*why);
  }
  StopAndExit(worker, signal, options, stop_signals);
}

// gRPC stops accepting for good if it runs out of them, and the usual soft limit is only 1,024.
void AllowEveryDescriptor() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

void WarnOfNoCompiler(const Options& options) {
  // In the other modes nothing is compiled, or the question fails with the cause.
  if (rules::ChosenNativeMode() != rules::NativeMode::kAuto) return;
  static constexpr const char* kWarning = "rules cannot be compiled, and so run more slowly: {}";
  if (options.connection) {  // It has no log.
    rules::OnFirstCompileFailure([](std::string_view why) {
      fmt::print(stderr, "zermelo: {}\n", fmt::format(kWarning, why));
    });
  } else {
    rules::OnFirstCompileFailure([](std::string_view why) {
      Log(LogLevel::kWarning, "jit", {{"message", fmt::format(kWarning, why)}});
    });
  }
}

// The first rules to be read pay some milliseconds for the built-ins. This does that on another
// core while the server starts.
void LoadBuiltinsMeanwhile() {
  std::thread([] {
    Budget budget;
    ReadRules("", "class State: pass\ndef moves(s): return sorted([])", budget);
  }).detach();
}

[[noreturn]] void Serve(const Options& options) {
  CheckBrokerExposure(options.cluster, options.security);
  if (!options.cluster.tls_ca.empty()) DistrustSystemAuthorities();
  WarnOfNoCompiler(options);
  AllowEveryDescriptor();
  // Blocked before any thread starts, so that only sigwait sees them.
  sigset_t stop_signals;
  sigemptyset(&stop_signals);
  sigaddset(&stop_signals, SIGINT);
  sigaddset(&stop_signals, SIGTERM);
  if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN)
    sigaddset(&stop_signals, SIGHUP);  // Not under nohup.
  pthread_sigmask(SIG_BLOCK, &stop_signals, nullptr);
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);  // The write fails instead, as on a full disk.
  // Debian's Abseil has this on even in release builds, and it slows every lock in gRPC.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);

  LoadBuiltinsMeanwhile();
  if (!options.connection) StartLog(options.log_level);
  if (options.cluster.is_worker) Work(options, stop_signals);
  Server server(options);
  if (!options.connection) Announce(options, server);
  server.Start();
  int signal = 0;
  sigwait(&stop_signals, &signal);
  StopAndExit(server, signal, options, stop_signals);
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
    std::_Exit(1);  // A thread may still be connecting to the broker.
  }
}
