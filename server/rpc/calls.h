// Ties a gRPC call to a Task. The call ends when the task does, and cancelling it aborts the task.

#pragma once

#include <grpcpp/support/server_callback.h>

#include <functional>
#include <memory>

#include "server/scheduling/scheduler.h"
#include "zermelo/v1/solver.pb.h"

namespace zermelo::server {

// Streams the events of `query`.
grpc::ServerWriteReactor<v1::RunResponse>* StartStream(Scheduler& scheduler, v1::Query query);

// Runs `work`, and if it returns while the call is still open, `respond`. Only `respond` may touch
// the call's own messages.
grpc::ServerUnaryReactor* StartUnary(Scheduler& scheduler, const v1::Budget& budget,
                                     std::function<void(Budget&)> work,
                                     std::function<void()> respond);

// Fills `response` with what `answer` returns.
template <typename Response, typename Answer>
grpc::ServerUnaryReactor* AnswerUnary(Scheduler& scheduler, const v1::Budget& budget,
                                      Response* response, Answer answer) {
  const auto held = std::make_shared<Response>();
  return StartUnary(
      scheduler, budget,
      [held, answer = std::move(answer)](Budget& meter) { *held = answer(meter); },
      [held, response] { *response = std::move(*held); });
}

}  // namespace zermelo::server
