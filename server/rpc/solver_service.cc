#include "server/rpc/solver_service.h"

#include "core/base/error.h"
#include "server/answers/catalogue.h"
#include "server/answers/execute.h"
#include "server/rpc/calls.h"
#include "zermelo/v1/solver.grpc.pb.h"

namespace zermelo::server {
namespace {

v1::EvaluateResponse EvaluateQuery(v1::Query query, Shelf& shelf, Budget& budget) {
  if (query.verb_case() != v1::Query::VERB_NOT_SET && !query.has_evaluate()) {
    throw Error(Reason::kBadRequest,
                "Evaluate takes no verb but evaluate; call Run for the others");
  }
  query.mutable_evaluate();
  v1::EvaluateResponse response;
  *response.mutable_result() = Execute(query, budget, shelf, [](const v1::Row&) {});
  return response;
}

class SolverService final : public v1::SolverService::CallbackService {
 public:
  explicit SolverService(Scheduler& scheduler) : scheduler_(scheduler) {}

  grpc::ServerWriteReactor<v1::RunResponse>* Run(grpc::CallbackServerContext* /*context*/,
                                                 const v1::RunRequest* request) override {
    return StartStream(scheduler_, request->query());
  }

  grpc::ServerUnaryReactor* Evaluate(grpc::CallbackServerContext* /*context*/,
                                     const v1::EvaluateRequest* request,
                                     v1::EvaluateResponse* response) override {
    return AnswerUnary(scheduler_, request->query().budget(), response,
                       std::bind_front(EvaluateQuery, request->query(), std::ref(scheduler_.shelf())));
  }

  grpc::ServerUnaryReactor* ListGames(grpc::CallbackServerContext* /*context*/,
                                      const v1::ListGamesRequest* /*request*/,
                                      v1::ListGamesResponse* response) override {
    return AnswerUnary(scheduler_, {}, response, [](Budget&) { return ListCatalogue(); });
  }

  grpc::ServerUnaryReactor* DescribeGame(grpc::CallbackServerContext* /*context*/,
                                         const v1::DescribeGameRequest* request,
                                         v1::DescribeGameResponse* response) override {
    return AnswerUnary(scheduler_, request->budget(), response,
                       std::bind_front(DescribeOneGame, *request));
  }

 private:
  Scheduler& scheduler_;
};

}  // namespace

std::unique_ptr<grpc::Service> NewSolverService(Scheduler& scheduler) {
  return std::make_unique<SolverService>(scheduler);
}

}  // namespace zermelo::server
