#include "server/rpc/solver_service.h"

#include "server/answers/batch.h"
#include "server/answers/catalogue.h"
#include "server/answers/execute.h"
#include "server/answers/tables.h"
#include "server/rpc/calls.h"
#include "server/scheduling/deadline.h"
#include "zermelo/v1/solver.grpc.pb.h"

namespace zermelo::server {
namespace {

v1::EvaluateResponse ResponseOf(v1::Result result) {
  v1::EvaluateResponse response;
  *response.mutable_result() = std::move(result);
  return response;
}

v1::EvaluateResponse EvaluateQuery(v1::Query query, SolverCache& cache, const Attempt& attempt) {
  SetEvaluateVerb(query);
  return ResponseOf(Execute(
      query, attempt.budget, cache, [](const v1::Row&) {}, DeadlineOf(attempt, ResponseOf)));
}

// What has been evaluated by the time limit is the answer.
std::any EvaluateBatch(const v1::EvaluateManyRequest& request, SolverCache& cache,
                       const Attempt& attempt) {
  auto batch = std::make_shared<Batch>(request, attempt.budget, cache);
  attempt.offer(batch);
  batch->Run(request, attempt.budget, cache, attempt.trial);
  return batch;
}

class SolverService final : public v1::SolverService::CallbackService {
 public:
  SolverService(const Authenticator& authenticator, Scheduler& scheduler, Dispatcher* dispatcher)
      : authenticator_(authenticator), scheduler_(scheduler), dispatcher_(dispatcher) {}

  grpc::ServerWriteReactor<v1::RunResponse>* Run(grpc::CallbackServerContext* context,
                                                 const v1::RunRequest* request) override {
    if (const grpc::Status status = authenticator_.Check(*context); !status.ok()) {
      return Refuse<grpc::ServerWriteReactor<v1::RunResponse>>(status);
    }
    return StartStream(scheduler_, dispatcher_, request->query());
  }

  grpc::ServerUnaryReactor* Evaluate(grpc::CallbackServerContext* context,
                                     const v1::EvaluateRequest* request,
                                     v1::EvaluateResponse* response) override {
    const v1::Query& query = request->query();
    // A query with rows has an empty key, as has the empty query, which fails for another reason.
    std::optional<std::string> key = GivesRows(query) ? "rows" : SharingKey(query);
    if (query.best_effort()) key.reset();
    return Answer(*context, query.budget(), key, response,
                  std::bind_front(EvaluateQuery, query, std::ref(scheduler_.cache())));
  }

  grpc::ServerUnaryReactor* EvaluateMany(grpc::CallbackServerContext* context,
                                         const v1::EvaluateManyRequest* request,
                                         v1::EvaluateManyResponse* response) override {
    if (const grpc::Status status = authenticator_.Check(*context); !status.ok()) {
      return Refuse<grpc::ServerUnaryReactor>(status);
    }
    return StartUnary(
        scheduler_,
        {.budget = request->query().budget(),
         .work = std::bind_front(EvaluateBatch, *request, std::ref(scheduler_.cache()))},
        [response](const std::any& batch) {
          *response = std::any_cast<std::shared_ptr<Batch>>(batch)->TakeResponse();
        });
  }

  grpc::ServerUnaryReactor* ListGames(grpc::CallbackServerContext* context,
                                      const v1::ListGamesRequest* /*request*/,
                                      v1::ListGamesResponse* response) override {
    return Answer(*context, {}, "", response, [](Budget&) { return ListCatalogue(); });
  }

  grpc::ServerUnaryReactor* DescribeGame(grpc::CallbackServerContext* context,
                                         const v1::DescribeGameRequest* request,
                                         v1::DescribeGameResponse* response) override {
    return Answer(*context, request->budget(), request->SerializeAsString(), response,
                  std::bind_front(DescribeOneGame, *request));
  }

  grpc::ServerUnaryReactor* ListTables(grpc::CallbackServerContext* context,
                                       const v1::ListTablesRequest* request,
                                       v1::ListTablesResponse* response) override {
    return Answer(*context, {}, std::nullopt, response,
                  std::bind_front(server::ListTables, *request));
  }

  grpc::ServerUnaryReactor* DeleteTable(grpc::CallbackServerContext* context,
                                        const v1::DeleteTableRequest* request,
                                        v1::DeleteTableResponse* response) override {
    return Answer(*context, {}, std::nullopt, response,
                  std::bind_front(server::DeleteTable, *request));
  }

 private:
  template <typename Response, typename Work>
  grpc::ServerUnaryReactor* Answer(const grpc::CallbackServerContext& context,
                                   const v1::Budget& budget, const std::optional<std::string>& key,
                                   Response* response, Work work) {
    if (const grpc::Status status = authenticator_.Check(context); !status.ok()) {
      return Refuse<grpc::ServerUnaryReactor>(status);
    }
    return AnswerUnary(scheduler_, budget, key, response, std::move(work));
  }

  const Authenticator& authenticator_;
  Scheduler& scheduler_;
  Dispatcher* const dispatcher_;
};

}  // namespace

std::unique_ptr<grpc::Service> NewSolverService(const Authenticator& authenticator,
                                                Scheduler& scheduler, Dispatcher* dispatcher) {
  return std::make_unique<SolverService>(authenticator, scheduler, dispatcher);
}

}  // namespace zermelo::server
