#include "tests/benchmarks/load/rig.h"

#include <fmt/core.h>
#include <grpcpp/create_channel.h>

#include <cstdlib>
#include <ctime>
#include <fstream>
#include <map>

#include "proto/wire/failure.h"

namespace zermelo::load {
namespace {

constexpr int kPool = 10;
constexpr int kPoolSum = 55;

// Can I Win, by plain minimax.
bool MoverWins(unsigned used, int needed, std::map<unsigned, bool>& known) {
  if (const auto found = known.find(used); found != known.end()) return found->second;
  bool wins = false;
  for (int number = 1; number <= kPool && !wins; ++number) {
    wins = (used >> number & 1) == 0 &&
           (number >= needed || !MoverWins(used | 1 << number, needed - number, known));
  }
  return known[used] = wins;
}

const std::vector<bool> kFirstWins = [] {  // By target.
  std::vector<bool> wins;
  for (int target = 0; target <= kPoolSum; ++target) {
    std::map<unsigned, bool> known;
    wins.push_back(MoverWins(0, target, known));
  }
  return wins;
}();

v1::Query QueryOf(const std::string& game, const std::map<std::string, int>& settings) {
  v1::Query query;
  query.mutable_game()->set_name(game);
  for (const auto& [name, value] : settings) {
    v1::Setting& setting = *query.add_settings();
    setting.set_name(name);
    setting.set_value(std::to_string(value));
  }
  return query;
}

std::shared_ptr<grpc::Channel> Connect(const std::string& address) {
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  return CreateCustomChannel(address, grpc::InsecureChannelCredentials(), arguments);
}

std::vector<std::string> OnLoopback(std::vector<std::string> flags) {
  flags.insert(flags.end(), {"--listen", "127.0.0.1:0"});
  return flags;
}

}  // namespace

void Require(bool holds, const std::string& what) {
  if (holds) return;
  fmt::print(stderr, "wrong: {}\n", what);
  std::_Exit(1);
}

Server::Server(std::vector<std::string> flags)
    : process_(e2e::kServer, OnLoopback(std::move(flags))) {
  const std::string line = process_.ReadErr();
  Require(line.find("listening on") != std::string::npos, line);
  address_ = line.substr(line.rfind(' ') + 1);
  // Process reads a byte at a time, which would cost more than the calls do.
  log_reader_ = std::jthread([pid = process_.pid()] {
    std::ifstream(fmt::format("/proc/{}/fd/2", pid))
        .ignore(std::numeric_limits<std::streamsize>::max());
  });
}

double Server::Status(const std::string& name) const {
  std::ifstream status(fmt::format("/proc/{}/status", process_.pid()));
  for (std::string word; status >> word && word != name + ':';) continue;
  double value = 0;
  Require(!(status >> value).fail(), "the server has died");
  return value;
}

double Server::CpuSeconds() const {
  clockid_t clock = 0;
  timespec time{};
  Require(clock_getcpuclockid(process_.pid(), &clock) == 0 && clock_gettime(clock, &time) == 0,
          "the server has died");
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
}

Client::Client(const Server& server, unsigned seed)
    : channel_(Connect(server.address())), random_(seed) {
  CheckHealth();
}

void Client::CheckHealth() {
  grpc::ClientContext context;
  grpc::health::v1::HealthCheckResponse response;
  Require(health_.Check(&context, {}, &response).ok(), "the health check failed");
}

void Client::AskSmall() {
  v1::EvaluateRequest request;
  bool first_wins = false;
  if (const int kind = Between(0, 2); kind == 0) {
    const int target = Between(1, 1000);
    *request.mutable_query() = QueryOf("hundred", {{"target", target}});
    first_wins = target % 11 != 0;
  } else if (kind == 1) {
    const int target = Between(1, kPoolSum);
    *request.mutable_query() = QueryOf("can-i-win", {{"pool", kPool}, {"target", target}});
    first_wins = kFirstWins[target];
  } else {
    *request.mutable_query() = QueryOf("binary-primes", {});
  }
  grpc::ClientContext context;
  v1::EvaluateResponse response;
  const grpc::Status status = solver_.Evaluate(&context, request, &response);
  if (response.result().evaluate().winner() !=
      (first_wins ? v1::WINNER_FIRST : v1::WINNER_SECOND)) {
    Require(false, request.ShortDebugString() + ": " + status.error_message());
  }
}

bool Client::AskTable(const std::vector<std::string>& moves) {
  v1::EvaluateRequest request;
  v1::Query& query = *request.mutable_query();
  query.mutable_game()->set_name("connect-four");
  v1::Setting& height = *query.add_settings();
  height.set_name("height");
  height.set_value("5");
  query.mutable_after()->Add(moves.begin(), moves.end());
  grpc::ClientContext context;
  v1::EvaluateResponse response;
  Require(
      solver_.Evaluate(&context, request, &response).ok() && response.result().engine() == "table",
      "an answer from the table");
  return response.result().evaluate().has_best_move();
}

void Client::AskBad() {
  v1::EvaluateRequest request;
  v1::Query& query = *request.mutable_query() = QueryOf("hundred", {});
  const int kind = Between(0, 3);
  if (kind == 0) query = QueryOf("chess", {});
  if (kind == 1) query = QueryOf("hundred", {{"pool", -Between(0, 999)}});
  if (kind == 2) query.add_after(std::to_string(Between(11, 999)));
  if (kind == 3) query.mutable_game()->mutable_file()->set_text(std::string(Between(1, 999), '('));
  constexpr std::array kReasons = {v1::ERROR_REASON_UNKNOWN_GAME, v1::ERROR_REASON_BAD_SETTING,
                                   v1::ERROR_REASON_BAD_MOVE, v1::ERROR_REASON_BAD_RULES};
  grpc::ClientContext context;
  v1::EvaluateResponse response;
  const grpc::Status status = solver_.Evaluate(&context, request, &response);
  Require(wire::FromStatus(status).reason == kReasons.at(kind),
          "a bad request gave: " + status.error_message());
}

bool Client::AskLong(Clock::time_point until) {
  v1::RunRequest request;
  v1::Query& query = *request.mutable_query();
  const int kind = Between(0, 2);  // Big integers, the kernel on every core, or a growing table.
  if (kind == 0) query = QueryOf("binary-primes", {{"zeros", Between(2000, 4000)}});
  if (kind == 1)
    query = QueryOf("can-i-win", {{"pool", Between(31, 35)}, {"target", Between(380, 460)}});
  query.mutable_solve();
  if (kind == 2) {
    query = QueryOf("can-i-win", {{"pool", 27}, {"target", Between(200, 370)}});
    query.mutable_census();
  }
  grpc::ClientContext context;
  const auto reader = solver_.Run(&context, request);
  for (v1::RunResponse response; reader->Read(&response);) {
    if (Clock::now() > until) context.TryCancel();
  }
  const grpc::Status status = reader->Finish();
  if (status.ok() || status.error_code() == grpc::CANCELLED) return true;
  Require(wire::FromStatus(status).reason == v1::ERROR_REASON_OUT_OF_MEMORY,
          status.error_message());
  return false;
}

}  // namespace zermelo::load
