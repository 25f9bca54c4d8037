#include "server/server.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/impl/service_type.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>
#include <grpcpp/server_posix.h>

#include <chrono>
#include <stdexcept>

#include "grpc/health/v1/health.pb.h"
#include "server/address.h"
#include "server/rpc/solver_service.h"
#include "server/scheduling/scheduler.h"

namespace zermelo::server {
namespace {

// How long a stopping server waits for readers to take their calls' last messages.
constexpr std::chrono::milliseconds kLastWords{500};

// Finds a client that has vanished without closing its connection, and lets clients do likewise.
void EnableKeepalive(grpc::ServerBuilder& builder) {
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, 20'000);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, 20'000);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS, 5'000);
}

void EnableHealthAndReflection() {
  grpc::EnableDefaultHealthCheckService(true);
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  // Reflection can describe the health service only if its messages are linked in.
  grpc::health::v1::HealthCheckRequest::descriptor();
}

}  // namespace

struct Server::Parts {
  explicit Parts(const Limits& limits) : scheduler(limits) {}

  Scheduler scheduler;
  std::unique_ptr<grpc::Service> solver = NewSolverService(scheduler);
  std::unique_ptr<grpc::Server> server;
  std::string address;
};

Server::Server(const Options& options) : parts_(std::make_unique<Parts>(options.limits)) {
  EnableHealthAndReflection();
  grpc::ServerBuilder builder;
  builder.RegisterService(parts_->solver.get());
  int port = 0;
  if (!options.connection) {
    CheckAddressIsFree(options.listen);
    // Or two servers would silently share a port.
    builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
    builder.AddListeningPort(options.listen, grpc::InsecureServerCredentials(), &port);
    EnableKeepalive(builder);
  }
  parts_->server = builder.BuildAndStart();
  if (!parts_->server) throw std::runtime_error(fmt::format("cannot listen on {}", options.listen));
  parts_->server->GetHealthCheckService()->SetServingStatus("zermelo.v1.SolverService", true);
  if (options.connection) {
    fcntl(*options.connection, F_SETFL, O_NONBLOCK);
    grpc::AddInsecureChannelFromFd(parts_->server.get(), *options.connection);
  } else {
    parts_->address = WithPort(options.listen, port);
  }
}

Server::~Server() { Stop(); }

const std::string& Server::address() const { return parts_->address; }

void Server::Stop() {
  parts_->server->GetHealthCheckService()->Shutdown();
  parts_->scheduler.Stop();
  parts_->server->Shutdown(std::chrono::system_clock::now() + kLastWords);
}

}  // namespace zermelo::server
