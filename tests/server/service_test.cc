// The service as any gRPC client sees it.

#include <gmock/gmock.h>
#include <google/protobuf/text_format.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/generic/generic_stub.h>

#include <chrono>
#include <filesystem>
#include <fstream>
#include <list>

#include "grpc/health/v1/health.grpc.pb.h"
#include "grpc/reflection/v1alpha/reflection.pb.h"
#include "proto/wire/chunks.h"
#include "proto/wire/failure.h"
#include "server/rpc/services.h"
#include "server/security/listening.h"
#include "server/server.h"
#include "tests/e2e/await.h"
#include "tests/server/queries.h"
#include "zermelo/v1/solver.grpc.pb.h"

namespace zermelo::server {
namespace {

using testing::HasSubstr;

const std::string kReflection = "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo";

template <typename Request>
Request Ask(const std::string& query) {
  Request request;
  EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(query, request.mutable_query()));
  return request;
}

std::shared_ptr<grpc::Channel> Connect(const std::string& address) {
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  // Or the window would grow, and a stalled reader would take many megabytes before it was felt.
  arguments.SetInt(GRPC_ARG_HTTP2_BDP_PROBE, 0);
  return CreateCustomChannel(address, grpc::InsecureChannelCredentials(), arguments);
}

struct Reply {
  grpc::Status status;
  std::string bytes;
};

// Calls any method with one message, and takes its first.
Reply Call(const std::shared_ptr<grpc::Channel>& channel, const std::string& method,
           const std::string& request, const std::string& authorization = "") {
  grpc::ClientContext context;
  context.set_deadline(std::chrono::system_clock::now() + e2e::kLongestWait);
  if (!authorization.empty()) context.AddMetadata("authorization", authorization);
  const grpc::Slice bytes(request);
  grpc::CompletionQueue queue;
  grpc::ByteBuffer response;
  Reply reply;
  const auto call = grpc::GenericStub(channel).PrepareUnaryCall(
      &context, method, grpc::ByteBuffer(&bytes, 1), &queue);
  call->StartCall();
  call->Finish(&response, &reply.status, &reply);
  void* tag = nullptr;
  bool ok = false;
  EXPECT_TRUE(queue.Next(&tag, &ok));
  if (grpc::Slice slice; response.DumpToSingleSlice(&slice).ok())
    reply.bytes.assign(slice.begin(), slice.end());
  return reply;
}

// One call of Run.
class Stream {
 public:
  Stream(v1::SolverService::Stub& stub, const std::string& query,
         std::chrono::milliseconds deadline = e2e::kLongestWait) {
    context_.set_deadline(std::chrono::system_clock::now() + deadline);
    reader_ = stub.Run(&context_, Ask<v1::RunRequest>(query));
  }

  std::optional<v1::Event> Next() {
    v1::RunResponse response;
    if (!reader_->Read(&response)) return std::nullopt;
    EXPECT_LT(response.ByteSizeLong(), 1'000'000);
    return response.event();
  }

  grpc::Status Finish() {
    while (Next()) continue;
    return reader_->Finish();
  }

  void Cancel() { context_.TryCancel(); }

 private:
  grpc::ClientContext context_;
  std::unique_ptr<grpc::ClientReader<v1::RunResponse>> reader_;
};

class ServiceTest : public testing::Test {
 protected:
  grpc::Status Evaluate(const std::string& query, v1::EvaluateResponse* response) const {
    grpc::ClientContext context;
    context.set_deadline(std::chrono::system_clock::now() + e2e::kLongestWait);
    return stub->Evaluate(&context, Ask<v1::EvaluateRequest>(query), response);
  }

  // There is one worker, so an answer shows that the work before it has stopped.
  void ExpectTheWorkerIsFreed() const {
    v1::EvaluateResponse response;
    EXPECT_TRUE(Evaluate(R"(game {name: "hundred"})", &response).ok());
  }

  void ExpectFailure(const std::string& query, grpc::StatusCode code,
                     v1::ErrorReason reason) const {
    const grpc::Status status = Stream(*stub, query).Finish();
    EXPECT_EQ(status.error_code(), code) << query;
    EXPECT_FALSE(status.error_details().empty()) << query;
    EXPECT_EQ(wire::FromStatus(status).reason, reason) << query;
  }

  Server server{
      {.listen = "127.0.0.1:0",
       .limits = {.memory_bytes = size_t{2} << 30, .threads = 1, .running = 1, .queued = 4}}};
  std::shared_ptr<grpc::Channel> channel = Connect(server.address());
  std::unique_ptr<v1::SolverService::Stub> stub = v1::SolverService::NewStub(channel);
};

TEST_F(ServiceTest, EvaluateGivesTheVerdictAndABestMove) {
  v1::EvaluateResponse response;
  ASSERT_TRUE(Evaluate(R"(game {name: "binary-primes"})", &response).ok());
  const v1::EvaluateResult& result = response.result().evaluate();
  EXPECT_EQ(result.winner(), v1::WINNER_SECOND);
  EXPECT_EQ(result.score(), "-157");
  EXPECT_EQ(result.best_move(), "0");
  EXPECT_EQ(Evaluate(kEndless, &response).error_code(), grpc::INVALID_ARGUMENT);
}

TEST_F(ServiceTest, EachOfManyPositionsHasItsOwnVerdictOrError) {
  const auto evaluate = [&](const std::string& text) {
    v1::EvaluateManyRequest request;
    EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(text, &request));
    grpc::ClientContext context;
    v1::EvaluateManyResponse response;
    const grpc::Status status = stub->EvaluateMany(&context, request, &response);
    std::vector<std::string> answers;
    if (!status.ok())
      answers.push_back("call: " + ErrorReason_Name(wire::FromStatus(status).reason));
    for (const v1::Evaluation& one : response.evaluations()) {
      answers.push_back(one.has_error() ? ErrorReason_Name(one.error().reason())
                                        : one.result().evaluate().best_move());
    }
    return answers;
  };
  using testing::ElementsAre;
  EXPECT_THAT(evaluate(R"(query {game {name: "hundred"} after: "3"}
                          positions {} positions {after: "4"} positions {after: "11"} positions {start {}}
                          positions {start {fields {key: "total" value {integer: "93"}}}})"),
              ElementsAre("9", "5", "ERROR_REASON_BAD_MOVE", "ERROR_REASON_BAD_SETTING", "7"));
  EXPECT_THAT(
      evaluate(R"(query {game {name: "hundred"} settings {name: "pool" value: "0"}} positions {})"),
      ElementsAre("call: ERROR_REASON_BAD_SETTING"));

  std::string many = R"(query {game {name: "hundred"} budget {memory_bytes: 2000000}})";
  for (int i = 0; i < 10'000; ++i) many += " positions {}";
  const std::vector<std::string> too_many_to_hold = evaluate(many);
  EXPECT_EQ(too_many_to_hold.at(500), "1");
  EXPECT_EQ(too_many_to_hold.at(9999), "ERROR_REASON_OUT_OF_MEMORY");
  EXPECT_THAT(evaluate(many + " positions {}"), ElementsAre("call: ERROR_REASON_LIMIT_PASSED"));

  // From 0 play never ends.
  const std::string game = R"(game {file {text: "class State:\n  n = 1\ndef moves(s):\n"
      "  if s.n == 1:\n    yield move(7, n=2)\n  if s.n < 1:\n    yield move(8, n=s.n - 1 - sum(i % 2 for i in range(10**5)))\n"}})";
  const std::string positions =
      R"( positions {} positions {start {fields {key: "n" value {integer: "0"}}}} positions {})";
  EXPECT_THAT(evaluate("query {" + game + "} position_time_limit {seconds: 1}" + positions),
              ElementsAre("7", "ERROR_REASON_OUT_OF_TIME", "7"));
  EXPECT_THAT(evaluate("query {" + game + " budget {time_limit {seconds: 2}}}" + positions),
              ElementsAre("7", "ERROR_REASON_OUT_OF_TIME", "ERROR_REASON_OUT_OF_TIME"));
  EXPECT_THAT(evaluate("query {" + game + " best_effort: true} position_time_limit {seconds: 1}" +
                       positions),
              ElementsAre("7", "8", "7"));
  ExpectTheWorkerIsFreed();
}

TEST_F(ServiceTest, AResultNamesItsEngine) {
  const auto engine_for = [&](const std::string& query) {
    v1::EvaluateResponse response;
    EXPECT_TRUE(Evaluate(query, &response).ok());
    EXPECT_FALSE(response.result().native());
    return response.result().engine();
  };
  EXPECT_EQ(engine_for(R"(game {name: "hundred"})"), "formula");
  for (int twice = 0; twice < 2; ++twice) {  // The second finds a solver in the cache.
    EXPECT_EQ(engine_for(R"(game {name: "can-i-win"} settings {name: "pool" value: "24"}
                            settings {name: "target" value: "210"})"),
              "bit-parallel subsets");
    EXPECT_THAT(engine_for(R"(game {name: "binary-primes"})"),
                testing::Not(testing::AnyOf("", "rules alone")));
  }
}

TEST_F(ServiceTest, ProgressStreamsUntilCancelled) {
  Stream stream(*stub, kEndless);
  v1::Progress progress;
  while (progress.positions() == 0) progress = stream.Next().value().progress();
  EXPECT_GT(progress.positions_per_second(), 0);
  EXPECT_GT(progress.memory_bytes(), 0);
  EXPECT_GT(stream.Next().value().progress().seconds(), progress.seconds());
  stream.Cancel();
  EXPECT_EQ(stream.Finish().error_code(), grpc::CANCELLED);
  ExpectTheWorkerIsFreed();
}

TEST_F(ServiceTest, TheCallsDeadlineStopsTheWork) {
  EXPECT_EQ(Stream(*stub, kEndless, std::chrono::milliseconds(300)).Finish().error_code(),
            grpc::DEADLINE_EXCEEDED);
  ExpectTheWorkerIsFreed();
}

TEST_F(ServiceTest, TheTimeLimitRunsWhileAReaderIsStalled) {
  Stream stream(*stub, kEndlessRows + "budget {time_limit {seconds: 1}}");
  while (!stream.Next().value().has_rows()) continue;
  ExpectTheWorkerIsFreed();
  EXPECT_EQ(wire::FromStatus(stream.Finish()).reason, v1::ERROR_REASON_OUT_OF_TIME);
}

TEST_F(ServiceTest, StalledReadersHoldNoSlotsAndLoseNoRows) {
  std::list<Stream> stalled;
  for (int i = 0; i < 6; ++i) {  // More than may run and be queued together.
    Stream& stream = stalled.emplace_back(*stub, kEndlessRows);
    ASSERT_TRUE(stream.Next().has_value());
    ExpectTheWorkerIsFreed();
  }
  Stream last(*stub, R"(game {name: "hundred"} lines {limit: 20000})");
  int rows = 0;
  while (rows == 0) rows += last.Next().value().rows().rows_size();
  ExpectTheWorkerIsFreed();
  while (const std::optional<v1::Event> event = last.Next()) {
    rows += event->rows().rows_size();
  }
  EXPECT_TRUE(last.Finish().ok());
  EXPECT_EQ(rows, 20'000);
}

TEST_F(ServiceTest, ALongLineComesInChunks) {
  Stream stream(*stub, R"(game {name: "hundred"} solve {} settings {name: "pool" value: "1"}
                          settings {name: "target" value: "500000"})");
  wire::Joiner joiner;
  int chunks = 0;
  std::optional<v1::Event> last;
  while (const auto event = stream.Next()) {
    chunks += event->has_chunk() ? 1 : 0;
    last = joiner.Add(*event);
  }
  ASSERT_TRUE(stream.Finish().ok());
  EXPECT_GT(chunks, 1);
  EXPECT_EQ(last.value().result().solve().line_size(), 500'000);
}

TEST_F(ServiceTest, EachFailureHasItsCodeAndReason) {
  const std::string solve = R"(game {name: "can-i-win"} solve {} )";
  ExpectFailure(R"(game {name: "chess"} solve {})", grpc::NOT_FOUND, v1::ERROR_REASON_UNKNOWN_GAME);
  ExpectFailure(solve + R"(settings {name: "pool" value: "0"})", grpc::INVALID_ARGUMENT,
                v1::ERROR_REASON_BAD_SETTING);
  ExpectFailure(solve + R"(after: "99")", grpc::INVALID_ARGUMENT, v1::ERROR_REASON_BAD_MOVE);
  for (const std::string& query :
       {std::string("solve {}"), std::string(R"(game {name: "hundred"})"),
        solve + "budget {time_limit {seconds: -1}}"}) {
    ExpectFailure(query, grpc::INVALID_ARGUMENT, v1::ERROR_REASON_BAD_REQUEST);
  }
  ExpectFailure(kEndless + "budget {time_limit {nanos: 1000000}}", grpc::DEADLINE_EXCEEDED,
                v1::ERROR_REASON_OUT_OF_TIME);
  ExpectFailure(kEndless + "budget {memory_bytes: 10000}", grpc::RESOURCE_EXHAUSTED,
                v1::ERROR_REASON_OUT_OF_MEMORY);
}

TEST_F(ServiceTest, StoppingEndsCallsAsUnavailable) {
  Stream stream(*stub, kEndless);
  ASSERT_TRUE(stream.Next().has_value());
  server.Stop();
  EXPECT_EQ(stream.Finish().error_code(), grpc::UNAVAILABLE);
}

TEST_F(ServiceTest, HealthKnowsTheService) {
  grpc::ClientContext context;
  context.set_deadline(std::chrono::system_clock::now() + e2e::kLongestWait);
  grpc::health::v1::HealthCheckRequest request;
  request.set_service("zermelo.v1.SolverService");
  grpc::health::v1::HealthCheckResponse response;
  ASSERT_TRUE(grpc::health::v1::Health::NewStub(channel)->Check(&context, request, &response).ok());
  EXPECT_EQ(response.status(), grpc::health::v1::HealthCheckResponse::SERVING);
}

TEST_F(ServiceTest, ReflectionDescribesTheServices) {
  for (const auto* service : AllServices()) {
    grpc::reflection::v1alpha::ServerReflectionRequest request;
    request.set_file_containing_symbol(service->full_name());
    const Reply reply = Call(channel, kReflection, request.SerializeAsString());
    EXPECT_TRUE(reply.status.ok());
    EXPECT_THAT(reply.bytes, HasSubstr(service->method(0)->input_type()->name()));
  }
}

TEST_F(ServiceTest, DrainingTurnsHealthAndRefusesNewCallsButNotOpenOnes) {
  Stream open(*stub, kEndless);
  ASSERT_TRUE(open.Next().has_value());
  server.Drain();
  grpc::health::v1::HealthCheckResponse health;
  ASSERT_TRUE(health.ParseFromString(Call(channel, "/grpc.health.v1.Health/Check", "").bytes));
  EXPECT_EQ(health.status(), grpc::health::v1::HealthCheckResponse::NOT_SERVING);
  ExpectFailure(kEndless, grpc::UNAVAILABLE, v1::ERROR_REASON_UNAVAILABLE);
  EXPECT_TRUE(open.Next().has_value());
  EXPECT_TRUE(server.busy());
}

TEST_F(ServiceTest, IdenticalCallsShareTheOneWorker) {
  Stream first(*stub, kEndless);
  Stream second(*stub, kEndless + "budget {time_limit {seconds: 100}}");
  for (Stream* stream : {&first, &second}) {
    while (stream->Next().value().progress().positions() == 0) continue;
  }
  first.Cancel();
  first.Finish();
  for (int i = 0; i < 2; ++i) EXPECT_GT(second.Next().value().progress().positions(), 0);
  second.Cancel();
  ExpectTheWorkerIsFreed();
}

TEST_F(ServiceTest, AHugeRequestOrAnUnknownMethodIsRefused) {
  EXPECT_EQ(Call(channel, "/zermelo.v1.SolverService/Evaluate", std::string(5 << 20, 'x'))
                .status.error_code(),
            grpc::RESOURCE_EXHAUSTED);
  EXPECT_FALSE(Call(channel, "/zermelo.v1.SolverService/Evaluate", "\xff").status.ok());
  EXPECT_FALSE(Call(channel, "/zermelo.v1.JobService/GetJob", "\xff").status.ok());
  EXPECT_EQ(Call(channel, "/zermelo.v1.SolverService/Guess", "").status.error_code(),
            grpc::UNIMPLEMENTED);
  ExpectTheWorkerIsFreed();
}

TEST(Security, EveryMethodButHealthNeedsTheToken) {
  const std::string file = testing::TempDir() + "zermelo-token-" + std::to_string(getpid());
  std::ofstream(file) << "\xef\xbb\xbfopen-sesame\r\n";
  const Server server({.listen = "127.0.0.1:0", .security = {.token_file = file}});
  std::filesystem::remove(file);
  const auto channel = Connect(server.address());
  for (const auto* service : AllServices()) {
    if (service->name() == "Health") continue;
    for (int i = 0; i < service->method_count(); ++i) {
      const std::string method = '/' + service->full_name() + '/' + service->method(i)->name();
      for (const char* wrong :
           {"", "Bearer", "Bearer open-sesam", "Bearer open-sesame!", "open-sesame"}) {
        const grpc::Status status = Call(channel, method, "", wrong).status;
        EXPECT_EQ(status.error_code(), grpc::UNAUTHENTICATED) << method << ' ' << wrong;
      }
      EXPECT_NE(Call(channel, method, "", "bearer open-sesame").status.error_code(),
                grpc::UNAUTHENTICATED)
          << method;
    }
  }
  EXPECT_TRUE(Call(channel, "/grpc.health.v1.Health/Check", "").status.ok());
}

// These checks open no socket.
TEST(Security, BeyondLoopbackNeedsCredentialsOrTheFlag) {
  for (const char* local : {"127.0.0.1:1", "127.9.9.9:1", "[::1]:1", "unix:/x"}) {
    EXPECT_NO_THROW(CheckExposure(local, {})) << local;
    EXPECT_NO_THROW(CheckExposure(local, {.token_file = "t"})) << local;
    EXPECT_NO_THROW(CheckMetricsExposure(local, {})) << local;
  }
  for (const char* wide : {"0.0.0.0:1", "[::]:1", "192.0.2.1:1", "0:1"}) {
    EXPECT_THROW(CheckExposure(wide, {}), std::runtime_error) << wide;
    EXPECT_THROW(CheckExposure(wide, {.tls_cert = "c", .tls_key = "k"}), std::runtime_error);
    EXPECT_NO_THROW(CheckExposure(wide, {.tls_cert = "c", .token_file = "t"}));
    EXPECT_NO_THROW(CheckExposure(wide, {.token_file = "t", .allow_cleartext = true}));
    EXPECT_THROW(CheckExposure(wide, {.allow_cleartext = true}), std::runtime_error);
    EXPECT_THAT([&] { CheckExposure(wide, {.token_file = "t", .allow_unauthenticated = true}); },
                testing::ThrowsMessage<std::runtime_error>(HasSubstr("--allow-cleartext")));
    EXPECT_NO_THROW(CheckExposure(wide, {.tls_client_ca = "a"}));
    EXPECT_NO_THROW(CheckExposure(wide, {.allow_unauthenticated = true}));
    EXPECT_THROW(CheckMetricsExposure(wide, {.token_file = "t"}), std::runtime_error);
    EXPECT_NO_THROW(CheckMetricsExposure(wide, {.allow_unauthenticated = true}));
  }
}

TEST(Security, ABrokersSecretLeavesThisMachineOnlyOverTls) {
  for (const ClusterOptions& exposed :
       {ClusterOptions{.urls = "nats://ali:sesame@broker.invalid"},
        ClusterOptions{.urls = "sesame@127.0.0.1,127.0.0.1.invalid"},
        ClusterOptions{.urls = "192.0.2.1", .token_file = "t"},
        ClusterOptions{.urls = "192.0.2.1", .user = "ali", .password_file = "p"}}) {
    EXPECT_THAT([&] { CheckBrokerExposure(exposed, {}); },
                testing::ThrowsMessage<std::runtime_error>(HasSubstr("--allow-cleartext")));
    EXPECT_NO_THROW(CheckBrokerExposure(exposed, {.allow_cleartext = true}));
  }
  for (const ClusterOptions& safe :
       {ClusterOptions{.urls = "tls://ali:sesame@broker.invalid"},
        ClusterOptions{.urls = "sesame@broker.invalid", .tls_ca = "ca"},
        ClusterOptions{.urls = "sesame@localhost:4222,[::1]"},
        ClusterOptions{.urls = "192.0.2.1"}}) {
    EXPECT_NO_THROW(CheckBrokerExposure(safe, {})) << safe.urls;
  }
}

const std::string kThreatenedConnectFour = R"(
    game {name: "connect-four"} after: "1 4 1 4 1"
    settings {name: "width" value: "7"} settings {name: "height" value: "6"})";

TEST_F(ServiceTest, AFailureTellsWhatWasProved) {
  v1::EvaluateResponse response;
  const wire::Failure failure = wire::FromStatus(
      Evaluate(kThreatenedConnectFour + "budget {memory_bytes: 4000000}", &response));
  EXPECT_EQ(failure.reason, v1::ERROR_REASON_OUT_OF_MEMORY);
  EXPECT_THAT(failure.message, HasSubstr("Proved so far: "));
  EXPECT_THAT(failure.known.losing_moves(),
              testing::UnorderedElementsAre("2", "3", "4", "5", "6", "7"));
  EXPECT_GE(failure.known.first_no_win_within(), 2);
}

TEST_F(ServiceTest, BestEffortAnswersEvenWhileTheServerIsBusy) {
  Stream busy(*stub, kThreatenedConnectFour + "solve {}");
  while (busy.Next()->progress().wait() == v1::WAIT_PLACE) continue;
  // Its trial may be too short on a slow machine, and then it has no move.
  v1::EvaluateResponse response;
  e2e::Await([&] {
    return Evaluate(
               R"(game {name: "can-i-win"} best_effort: true budget {time_limit {nanos: 300000000}}
                       settings {name: "pool" value: "40"} settings {name: "target" value: "500"})",
               &response)
        .ok();
  });
  EXPECT_TRUE(response.result().has_proved() && !response.result().proved());
  EXPECT_TRUE(response.result().evaluate().has_best_move());
  EXPECT_EQ(response.result().evaluate().winner(), v1::WINNER_UNSPECIFIED);
  busy.Cancel();
  busy.Finish();
  ExpectFailure(R"(game {name: "nim"} best_effort: true census {})", grpc::INVALID_ARGUMENT,
                v1::ERROR_REASON_BAD_REQUEST);
}

}  // namespace
}  // namespace zermelo::server
