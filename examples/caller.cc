// Asks a server one unary and one streamed question. Usage: caller HOST:PORT

#include <grpcpp/create_channel.h>

#include <iostream>

#include "zermelo/v1/solver.grpc.pb.h"

namespace v1 = zermelo::v1;

namespace {

grpc::Status Evaluate(v1::SolverService::Stub& solver) {
  v1::EvaluateRequest request;
  request.mutable_query()->mutable_game()->set_name("hundred");
  request.mutable_query()->add_after("3");
  grpc::ClientContext context;
  v1::EvaluateResponse response;
  grpc::Status status = solver.Evaluate(&context, request, &response);
  const v1::EvaluateResult& verdict = response.result().evaluate();
  if (status.ok())
    std::cout << v1::Winner_Name(verdict.winner()) << " plays " << verdict.best_move() << '\n';
  return status;
}

grpc::Status Solve(v1::SolverService::Stub& solver) {
  v1::RunRequest request;
  request.mutable_query()->mutable_game()->set_name("binary-primes");
  request.mutable_query()->mutable_solve();
  grpc::ClientContext context;
  const auto stream = solver.Run(&context, request);
  v1::Result result;
  for (v1::RunResponse response; stream->Read(&response);) {
    const v1::Event& event = response.event();
    if (event.has_progress()) std::cerr << event.progress().phase() << '\n';
    result.MergeFrom(event.chunk());  // A long result comes in chunks.
    result.MergeFrom(event.result());
  }
  grpc::Status status = stream->Finish();
  if (status.ok())
    std::cout << "score " << result.solve().score() << " ending at " << result.solve().end()
              << '\n';
  return status;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  const auto solver =
      v1::SolverService::NewStub(grpc::CreateChannel(argv[1], grpc::InsecureChannelCredentials()));
  grpc::Status status = Evaluate(*solver);
  if (status.ok()) status = Solve(*solver);
  if (!status.ok()) std::cerr << status.error_message() << '\n';
  return status.ok() ? 0 : 1;
}
