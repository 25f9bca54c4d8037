#include "client/rpc/job_connection.h"

#include <optional>
#include <thread>

#include "client/error.h"
#include "client/rpc/link.h"
#include "client/terminal.h"
#include "proto/wire/chunks.h"
#include "proto/wire/failure.h"
#include "zermelo/v1/job.grpc.pb.h"

namespace zermelo::client {
namespace {

using Clock = std::chrono::steady_clock;
using Stub = v1::JobService::Stub;

constexpr std::chrono::milliseconds kBetweenTries{100};

template <typename Request>
Request About(const std::string& id) {
  Request request;
  request.set_id(id);
  return request;
}

// No job fails for these reasons, so they are the watch's own.
bool MayMend(const grpc::Status& status) {
  const v1::ErrorReason reason = wire::FromStatus(status).reason;
  // A connection that breaks in the middle of a message can show as UNKNOWN or INTERNAL.
  const bool from_grpc = status.error_details().empty();
  return reason == v1::ERROR_REASON_UNAVAILABLE || reason == v1::ERROR_REASON_QUEUE_FULL ||
         (from_grpc && reason == v1::ERROR_REASON_INTERNAL);
}

}  // namespace

struct JobConnection::Parts {
  explicit Parts(const Endpoint& endpoint) : link(endpoint) {}

  template <typename Request, typename Response>
  Response Call(grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&, Response*),
                const Request& request) {
    Response response;
    link.Check((stub.*method)(link.NewContext().get(), request, &response));
    return response;
  }

  Link link;
  Stub stub{link.channel()};
};

JobConnection::JobConnection(const Endpoint& endpoint)
    : parts_(std::make_unique<Parts>(endpoint)) {}

JobConnection::~JobConnection() = default;

v1::Job JobConnection::Submit(const v1::Query& query, const std::string& idempotency_key) {
  v1::SubmitJobRequest request;
  *request.mutable_query() = query;
  request.set_idempotency_key(idempotency_key);
  return parts_->Call(&Stub::SubmitJob, request).job();
}

v1::Job JobConnection::Get(const std::string& id) {
  return parts_->Call(&Stub::GetJob, About<v1::GetJobRequest>(id)).job();
}

v1::ListJobsResponse JobConnection::List(const v1::ListJobsRequest& request) {
  return parts_->Call(&Stub::ListJobs, request);
}

v1::Job JobConnection::Cancel(const std::string& id) {
  return parts_->Call(&Stub::CancelJob, About<v1::CancelJobRequest>(id)).job();
}

void JobConnection::Delete(const std::string& id) {
  parts_->Call(&Stub::DeleteJob, About<v1::DeleteJobRequest>(id));
}

void JobConnection::Watch(const std::string& id, std::chrono::milliseconds patience,
                          absl::FunctionRef<void(const v1::Event&)> take) {
  auto request = About<v1::WatchJobRequest>(id);
  wire::Joiner joiner;
  Clock::time_point lost_at;
  for (bool lost = false;;) {
    const auto context = parts_->link.NewContext();
    // Waiting is what drives a channel to connect again.
    if (lost)
      parts_->link.channel()->WaitForConnected(std::chrono::system_clock::now() + kBetweenTries);
    const auto reader = parts_->stub.WatchJob(context.get(), request);
    for (v1::WatchJobResponse response; reader->Read(&response);) {
      lost = false;
      request.set_cursor(response.cursor());
      const auto event = joiner.Add(std::move(*response.mutable_event()));
      if (event) take(*event);
      if (event && event->has_result()) {
        reader->Finish();  // Whatever it says, the answer is whole.
        return;
      }
    }
    const grpc::Status status = reader->Finish();
    if (status.ok()) throw Error(Exit::kFault, "the server sent no result");
    if (!MayMend(status) || (lost && Clock::now() - lost_at > patience)) parts_->link.Check(status);
    if (!lost) {
      lost = true;
      lost_at = Clock::now();
      PrintNotice("zermelo: lost the server (" + status.error_message() + "); reconnecting");
    }
    std::this_thread::sleep_for(kBetweenTries);
  }
}

}  // namespace zermelo::client
