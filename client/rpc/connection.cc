#include "client/rpc/connection.h"

#include <fmt/core.h>
#include <grpc/grpc.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/create_channel_posix.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <optional>
#include <string_view>

#include "absl/synchronization/mutex.h"
#include "client/error.h"
#include "client/rpc/private_server.h"
#include "grpc/health/v1/health.grpc.pb.h"
#include "proto/wire/chunks.h"
#include "proto/wire/failure.h"
#include "zermelo/v1/solver.grpc.pb.h"

namespace zermelo::client {
namespace {

constexpr std::chrono::seconds kHealthPatience{5};

Exit ExitFor(v1::ErrorReason reason) {
  switch (reason) {
    case v1::ERROR_REASON_UNKNOWN_GAME:
    case v1::ERROR_REASON_BAD_SETTING:
    case v1::ERROR_REASON_BAD_MOVE:
    case v1::ERROR_REASON_BAD_RULES:
    case v1::ERROR_REASON_BAD_REQUEST:
    case v1::ERROR_REASON_LIMIT_PASSED:
      return Exit::kBadInput;
    case v1::ERROR_REASON_OUT_OF_TIME:
    case v1::ERROR_REASON_OUT_OF_MEMORY:
      return Exit::kOutOfBudget;
    case v1::ERROR_REASON_QUEUE_FULL:
    case v1::ERROR_REASON_UNAVAILABLE:
      return Exit::kUnreachable;
    case v1::ERROR_REASON_CANCELLED:
      return Exit::kInterrupted;
    default:
      return Exit::kFault;
  }
}

bool IsLocal(std::string_view address) {
  constexpr std::array kLocal = {"unix:", "localhost:", "127.", "[::1]:"};
  return std::ranges::any_of(kLocal, [&](const char* start) { return address.starts_with(start); });
}

grpc::ChannelArguments ArgumentsFor(const std::string& address) {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(-1);  // A game's description comes whole.
  if (address.empty()) return arguments;
  if (IsLocal(address)) arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, 30'000);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, 20'000);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  return arguments;
}

}  // namespace

struct Connection::Parts {
  void Check(const grpc::Status& status) {
    if (status.ok()) return;
    const wire::Failure failure = wire::FromStatus(status);
    const Exit exit = ExitFor(failure.reason);
    if (exit != Exit::kUnreachable || !status.error_details().empty()) {
      throw Error(exit, failure.message);
    }
    if (own_server) throw Error(exit, "the private server " + own_server->Fate());
    throw Error(exit, fmt::format("cannot reach the server at {}: {}", address, failure.message));
  }

  std::string address;
  std::optional<PrivateServer> own_server;
  std::shared_ptr<grpc::Channel> channel;
  std::unique_ptr<v1::SolverService::Stub> solver;
};

Connection::Connection(const std::string& address) : parts_(std::make_unique<Parts>()) {
  parts_->address = address;
  if (address.empty()) parts_->own_server.emplace();
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  grpc_init();  // Never undone: shutting gRPC down takes longer than a small question.
  const grpc::ChannelArguments arguments = ArgumentsFor(address);
  parts_->channel = address.empty() ? grpc::CreateCustomInsecureChannelFromFd(
                                          "private", parts_->own_server->socket(), arguments)
                                    : grpc::CreateCustomChannel(
                                          address, grpc::InsecureChannelCredentials(), arguments);
  parts_->solver = v1::SolverService::NewStub(parts_->channel);
}

Connection::~Connection() = default;

void Connection::Run(const v1::Query& query, absl::FunctionRef<void(const v1::Event&)> take) {
  v1::RunRequest request;
  *request.mutable_query() = query;
  grpc::ClientContext context;
  const auto reader = parts_->solver->Run(&context, request);
  wire::Joiner joiner;
  std::optional<v1::Event> last;
  for (v1::RunResponse response; reader->Read(&response);) {
    last = joiner.Add(std::move(*response.mutable_event()));
    if (last && !last->has_result()) take(*last);
  }
  parts_->Check(reader->Finish());
  if (!last || !last->has_result()) throw Error(Exit::kFault, "the server sent no result");
  take(*last);
}

v1::ListGamesResponse Connection::ListGames() {
  grpc::ClientContext context;
  v1::ListGamesResponse response;
  parts_->Check(parts_->solver->ListGames(&context, {}, &response));
  return response;
}

v1::GameDescription Connection::DescribeGame(const v1::Query& query) {
  v1::DescribeGameRequest request;
  *request.mutable_game() = query.game();
  *request.mutable_settings() = query.settings();
  *request.mutable_budget() = query.budget();
  grpc::ClientContext context;
  v1::DescribeGameResponse response;
  parts_->Check(parts_->solver->DescribeGame(&context, request, &response));
  return response.game();
}

void Connection::CheckHealth() {
  namespace health = grpc::health::v1;
  grpc::ClientContext context;
  context.set_deadline(std::chrono::system_clock::now() + kHealthPatience);
  health::HealthCheckResponse response;
  const grpc::Status status =
      health::Health::NewStub(parts_->channel)->Check(&context, {}, &response);
  if (!status.ok()) parts_->Check({grpc::UNAVAILABLE, status.error_message()});
  if (response.status() != health::HealthCheckResponse::SERVING) {
    throw Error(Exit::kUnreachable, "the server is not serving");
  }
}

}  // namespace zermelo::client
