#include "server/rpc/call_observer.h"

#include <grpcpp/server_builder.h>
#include <grpcpp/server_context.h>
#include <grpcpp/support/server_interceptor.h>

#include <chrono>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "server/answers/summary.h"
#include "server/jobs/states.h"
#include "server/log/log.h"
#include "server/rpc/services.h"
#include "zermelo/v1/solver.pb.h"

namespace zermelo::server {
namespace {

using google::protobuf::Message;
using google::protobuf::MethodDescriptor;
using grpc::experimental::InterceptionHookPoints;

class CallObserver final : public grpc::experimental::Interceptor {
 public:
  // `method` is null if the server has no such method.
  CallObserver(const MethodDescriptor* method, grpc::ServerContextBase& context,
               CallCounter count_call, std::atomic<size_t>& open_questions)
      : method_(method),
        context_(context),
        count_call_(std::move(count_call)),
        open_questions_(open_questions) {
    if (is_question_) ++open_questions_;
  }

  // gRPC tells an interceptor that its call has ended only by destroying it.
  ~CallObserver() override {
    try {
      LogAndCount();
    } catch (...) {
      CountDroppedLogLine();  // For lack of memory.
    }
    if (is_question_) --open_questions_;
  }

  void Intercept(grpc::experimental::InterceptorBatchMethods* batch) override {
    if (batch->QueryInterceptionHookPoint(InterceptionHookPoints::POST_RECV_INITIAL_METADATA)) {
      peer_ = context_.peer();
    }
    if (batch->QueryInterceptionHookPoint(InterceptionHookPoints::POST_RECV_MESSAGE) && IsOurs()) {
      // It is null if it could not be parsed.
      if (const void* request = batch->GetRecvMessage())
        Note(*static_cast<const Message*>(request));
    }
    if (batch->QueryInterceptionHookPoint(InterceptionHookPoints::PRE_SEND_STATUS)) {
      status_ = batch->GetSendStatus();
    }
    batch->Proceed();
  }

 private:
  bool IsOurs() const { return method_ != nullptr && method_->file()->package() == "zermelo.v1"; }

  void LogAndCount() const {
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start_;
    const std::string method = method_ == nullptr ? "unknown" : method_->full_name();
    const std::string code =
        absl::StatusCodeToString(static_cast<absl::StatusCode>(status_.error_code()));
    const std::string reason =
        status_.error_details().empty() ? "" : NameOf(wire::FromStatus(status_).reason);
    const bool is_fault = reason == "INTERNAL";
    if (count_call_) count_call_(method, code, reason, spent.count());
    Log(is_fault ? LogLevel::kError : LogLevel::kInfo, "call",
        {{"method", method},
         {"peer", peer_},
         {"code", code},
         {"reason", reason},
         {"seconds", spent.count()},
         {"query", query_},
         {"job", job_},
         {"message", is_fault ? status_.error_message() : ""}});
  }

  void Note(const Message& request) {
    const auto& fields = *request.GetReflection();
    if (const auto* query = method_->input_type()->FindFieldByName("query")) {
      query_ = Summarize(static_cast<const v1::Query&>(fields.GetMessage(request, query)));
    }
    if (const auto* id = method_->input_type()->FindFieldByName("id")) {
      job_ = fields.GetString(request, id);
    }
  }

  const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  const MethodDescriptor* method_;
  const bool is_question_ = IsOurs() && method_->service()->name() == "SolverService";
  grpc::ServerContextBase& context_;
  const CallCounter count_call_;
  std::atomic<size_t>& open_questions_;
  std::string peer_;
  std::string query_;
  std::string job_;
  grpc::Status status_ = grpc::Status::CANCELLED;
};

class CallObserverFactory final : public grpc::experimental::ServerInterceptorFactoryInterface {
 public:
  CallObserverFactory(CallCounter count_call, std::atomic<size_t>& open_questions)
      : count_call_(std::move(count_call)), open_questions_(open_questions) {
    for (const auto* service : AllServices()) {
      for (int i = 0; i < service->method_count(); ++i) {
        methods_['/' + service->full_name() + '/' + service->method(i)->name()] =
            service->method(i);
      }
    }
  }

  grpc::experimental::Interceptor* CreateServerInterceptor(
      grpc::experimental::ServerRpcInfo* call) override {
    const auto found = call->method() == nullptr ? methods_.end() : methods_.find(call->method());
    return new CallObserver(found == methods_.end() ? nullptr : found->second,
                            *call->server_context(), count_call_, open_questions_);
  }

 private:
  std::map<std::string, const MethodDescriptor*, std::less<>> methods_;  // By path.
  const CallCounter count_call_;
  std::atomic<size_t>& open_questions_;
};

}  // namespace

void ObserveCalls(grpc::ServerBuilder& builder, CallCounter count_call,
                  std::atomic<size_t>& open_questions) {
  std::vector<std::unique_ptr<grpc::experimental::ServerInterceptorFactoryInterface>> factories;
  factories.push_back(std::make_unique<CallObserverFactory>(std::move(count_call), open_questions));
  builder.experimental().SetInterceptorCreators(std::move(factories));
}

}  // namespace zermelo::server
