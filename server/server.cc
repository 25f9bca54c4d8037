#include "server/server.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/impl/service_type.h>
#include <grpcpp/resource_quota.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>
#include <grpcpp/server_posix.h>

#include <atomic>
#include <chrono>
#include <functional>
#include <optional>
#include <stdexcept>
#include <utility>
#include <vector>

#include "server/cluster/dispatcher.h"
#include "server/health.h"
#include "server/metrics/metrics.h"
#include "server/rpc/call_observer.h"
#include "server/rpc/job_service.h"
#include "server/rpc/reflection_service.h"
#include "server/rpc/solver_service.h"
#include "server/scheduling/scheduler.h"
#include "server/security/address.h"
#include "server/security/listening.h"

namespace zermelo::server {
namespace {

// How long a stopping server waits for readers to take their calls' last messages.
constexpr std::chrono::milliseconds kShutdownGrace{500};
// For the job service's calls that are not watches, and for reflection.
constexpr int kSpareThreads = 512;
constexpr size_t kLeastBufferBytes = size_t{768} << 20;

// Finds a client that has vanished without closing its connection, and lets clients do likewise.
void EnableKeepalive(grpc::ServerBuilder& builder) {
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, 20'000);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, 20'000);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS, 5'000);
}

void LimitCalls(const Options& options, grpc::ServerBuilder& builder) {
  builder.SetMaxReceiveMessageSize(options.request_bytes);
  builder.AddChannelArgument(GRPC_ARG_MAX_CONCURRENT_STREAMS, options.streams);
  // A request is buffered before its token is seen.
  builder.SetResourceQuota(
      grpc::ResourceQuota()
          .Resize(kLeastBufferBytes + 64 * static_cast<size_t>(options.request_bytes))
          .SetMaxThreads(static_cast<int>(options.jobs.watchers) + kSpareThreads));
}

}  // namespace

struct Server::Parts {
  explicit Parts(const Options& options)
      : authenticator(options.security),
        dispatcher(options.cluster.urls.empty() ? nullptr
                                                : std::make_unique<Dispatcher>(options.cluster)),
        scheduler(options.limits, options.jobs.data_dir) {
    services.push_back(NewSolverService(authenticator, scheduler, dispatcher.get()));
  }

  // All that a private server does without. Nothing is made or opened until the checks have passed.
  void Listen(const Options& options, grpc::ServerBuilder& builder) {
    CheckExposure(options.listen, options.security);
    if (!options.metrics_listen.empty())
      CheckMetricsExposure(options.metrics_listen, options.security);
    builder.AddListeningPort(options.listen, CredentialsFor(options.security), &port);
    CheckAddressIsFree(options.listen);
    // Or two servers would silently share a port.
    builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
    EnableKeepalive(builder);
    LimitCalls(options, builder);

    if (!options.jobs.data_dir.empty()) {
      jobs = std::make_unique<JobManager>(options.jobs, scheduler, dispatcher.get());
    }
    CallCounter count_call;
    if (!options.metrics_listen.empty()) {
      metrics = std::make_unique<Metrics>(options.metrics_listen, scheduler, dispatcher.get(),
                                          jobs ? &jobs->store() : nullptr);
      count_call = std::bind_front(&Metrics::CountCall, metrics.get());
    }
    services.push_back(NewJobService(authenticator, jobs.get()));
    services.push_back(NewReflectionService(authenticator));
    ObserveCalls(builder, std::move(count_call), open_questions);
  }

  Authenticator authenticator;
  std::unique_ptr<Dispatcher> dispatcher;  // Tasks use it until the scheduler has gone.
  Scheduler scheduler;
  std::unique_ptr<JobManager> jobs;
  std::unique_ptr<Metrics> metrics;
  std::atomic<size_t> open_questions = 0;
  std::vector<std::unique_ptr<grpc::Service>> services;
  std::unique_ptr<grpc::Server> server;
  std::optional<Health> health;
  int port = 0;
  std::string address;
};

Server::Server(const Options& options) : parts_(std::make_unique<Parts>(options)) {
  grpc::EnableDefaultHealthCheckService(true);
  grpc::ServerBuilder builder;
  if (!options.connection) parts_->Listen(options, builder);
  for (const auto& service : parts_->services) builder.RegisterService(service.get());
  parts_->server = builder.BuildAndStart();
  if (!parts_->server) throw std::runtime_error(fmt::format("cannot listen on {}", options.listen));
  parts_->health.emplace(*parts_->server, options.health_listen,
                         parts_->jobs ? &parts_->jobs->store() : nullptr, parts_->dispatcher.get());
  if (options.connection) {
    fcntl(*options.connection, F_SETFL, O_NONBLOCK);
    grpc::AddInsecureChannelFromFd(parts_->server.get(), *options.connection);
  } else {
    parts_->address = WithPort(options.listen, parts_->port);
  }
}

Server::~Server() { Stop(); }

const std::string& Server::address() const { return parts_->address; }

const std::string& Server::health_address() const { return parts_->health->address(); }

std::string Server::metrics_address() const {
  return parts_->metrics ? parts_->metrics->address() : "";
}

void Server::Start() {
  if (parts_->dispatcher) parts_->dispatcher->Start();
  if (parts_->jobs) parts_->jobs->runner().Start();
}

void Server::Drain() {
  if (parts_->jobs) parts_->jobs->runner().Close();
  parts_->scheduler.Close();
  parts_->health->Shutdown();
}

bool Server::busy() const {
  return parts_->open_questions > 0 || (parts_->jobs && parts_->jobs->runner().busy());
}

void Server::Stop() {
  Drain();
  parts_->scheduler.Stop();
  if (parts_->jobs) parts_->jobs->runner().Stop();
  parts_->server->Shutdown(std::chrono::system_clock::now() + kShutdownGrace);
  if (parts_->dispatcher) parts_->dispatcher->Stop();
}

}  // namespace zermelo::server
