// Ties a gRPC call to a TaskHandle: it ends when the handle does, and cancelling it aborts that.

#pragma once

#include <grpcpp/support/server_callback.h>

#include <functional>
#include <memory>
#include <optional>
#include <type_traits>

#include "server/scheduling/scheduler.h"
#include "zermelo/v1/solver.pb.h"

namespace zermelo::server {

class Dispatcher;

// Streams the events of `query`. `dispatcher` is null for a server that works alone.
grpc::ServerWriteReactor<v1::RunResponse>* StartStream(Scheduler& scheduler, Dispatcher* dispatcher,
                                                       v1::Query query);

// Does the spec's work, and if that returns while the call is still open, gives `respond` the
// answer. Only `respond` may touch the call's own messages.
grpc::ServerUnaryReactor* StartUnary(Scheduler& scheduler, TaskSpec spec,
                                     std::function<void(std::any)> respond);

// Fills `response` with what `answer` returns, given the Budget or else the Attempt. Calls of one
// method with one `key`, if they have any, share an answer.
template <typename Response, typename Answer>
grpc::ServerUnaryReactor* AnswerUnary(Scheduler& scheduler, const v1::Budget& budget,
                                      const std::optional<std::string>& key, Response* response,
                                      Answer answer) {
  return StartUnary(
      scheduler,
      {.budget = budget,
       // No message starts with a zero byte, so this is the key of no stream.
       .key = key ? '\0' + Response::descriptor()->name() + *key : "",
       .work = [answer = std::move(answer)](const Attempt& attempt) -> Response {
         if constexpr (std::is_invocable_v<Answer, Budget&>) {
           return answer(attempt.budget);
         } else {
           return answer(attempt);
         }
       }},
      [response](std::any held) { *response = std::any_cast<Response>(std::move(held)); });
}

// A call that ends at once with `status`.
template <typename Reactor>
Reactor* Refuse(const grpc::Status& status) {
  struct Refused final : Reactor {
    void OnDone() override { delete this; }
  };
  auto* call = new Refused;
  call->Finish(status);
  return call;
}

}  // namespace zermelo::server
