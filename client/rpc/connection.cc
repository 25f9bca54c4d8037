#include "client/rpc/connection.h"

#include <chrono>
#include <optional>
#include <tuple>

#include "client/error.h"
#include "client/rpc/link.h"
#include "grpc/health/v1/health.grpc.pb.h"
#include "proto/wire/chunks.h"
#include "zermelo/v1/solver.grpc.pb.h"

namespace zermelo::client {
namespace {

namespace health = grpc::health::v1;

constexpr std::chrono::seconds kHealthPatience{5};

}  // namespace

struct Connection::Parts {
  explicit Parts(const Endpoint& endpoint) : link(endpoint) {}

  Link link;
  v1::SolverService::Stub solver{link.channel()};
};

Connection::Connection(const Endpoint& endpoint) : parts_(std::make_unique<Parts>(endpoint)) {}

Connection::~Connection() = default;

void Connection::Run(const v1::Query& query, absl::FunctionRef<void(const v1::Event&)> take) {
  v1::RunRequest request;
  *request.mutable_query() = query;
  const auto context = parts_->link.NewContext();
  const auto reader = parts_->solver.Run(context.get(), request);
  wire::Joiner joiner;
  std::optional<v1::Event> last;
  for (v1::RunResponse response; reader->Read(&response);) {
    last = joiner.Add(std::move(*response.mutable_event()));
    if (last && !last->has_result()) take(*last);
  }
  parts_->link.Check(reader->Finish());
  if (!last || !last->has_result()) throw Error(Exit::kFault, "the server sent no result");
  take(*last);
}

v1::ListGamesResponse Connection::ListGames() {
  v1::ListGamesResponse response;
  parts_->link.Check(parts_->solver.ListGames(parts_->link.NewContext().get(), {}, &response));
  return response;
}

v1::GameDescription Connection::DescribeGame(const v1::Query& query, bool check_canonical) {
  v1::DescribeGameRequest request;
  *request.mutable_game() = query.game();
  *request.mutable_settings() = query.settings();
  *request.mutable_budget() = query.budget();
  request.set_check_canonical(check_canonical);
  v1::DescribeGameResponse response;
  parts_->link.Check(
      parts_->solver.DescribeGame(parts_->link.NewContext().get(), request, &response));
  return response.game();
}

v1::ListTablesResponse Connection::ListTables(bool verifies) {
  v1::ListTablesRequest request;
  request.set_verify(verifies);
  v1::ListTablesResponse response;
  parts_->link.Check(
      parts_->solver.ListTables(parts_->link.NewContext().get(), request, &response));
  return response;
}

void Connection::DeleteTable(const std::string& id) {
  v1::DeleteTableRequest request;
  request.set_id(id);
  v1::DeleteTableResponse response;
  parts_->link.Check(
      parts_->solver.DeleteTable(parts_->link.NewContext().get(), request, &response));
}

void Connection::AwaitStart() {
  if (!parts_->link.is_private()) return;
  grpc::ClientContext context;
  health::HealthCheckResponse response;
  std::ignore = health::Health::NewStub(parts_->link.channel())->Check(&context, {}, &response);
}

void Connection::CheckHealth() {
  if (parts_->link.is_private()) {
    throw Error(Exit::kBadInput, "name the server to check with --server, or in ZERMELO_SERVER");
  }
  grpc::ClientContext context;
  context.set_deadline(std::chrono::system_clock::now() + kHealthPatience);
  health::HealthCheckResponse response;
  const grpc::Status status =
      health::Health::NewStub(parts_->link.channel())->Check(&context, {}, &response);
  if (!status.ok()) parts_->link.Check({grpc::UNAVAILABLE, status.error_message()});
  if (response.status() != health::HealthCheckResponse::SERVING) {
    throw Error(Exit::kUnreachable, "the server is not serving; its log says why");
  }
}

}  // namespace zermelo::client
