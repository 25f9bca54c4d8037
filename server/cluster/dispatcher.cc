#include "server/cluster/dispatcher.h"

#include <fmt/core.h>

#include <chrono>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "server/cluster/question.h"
#include "server/telemetry/log.h"

namespace zermelo::server {
namespace {

constexpr std::chrono::milliseconds kBetweenStopChecks{100};
constexpr size_t kMostRequestsAtOnce = 256;

}  // namespace

class QueryFarm final : public Farm {
 public:
  QueryFarm(Dispatcher& dispatcher, const v1::Query& query, PartJournal journal)
      : dispatcher_(dispatcher), query_(query), journal_(std::move(journal)) {}

  int CountIdleWorkers() override {
    try {
      return dispatcher_.broker_.demand().idle_workers;
    } catch (const BrokerError&) {
      return 0;
    }
  }

  void Gather(Cutter& cutter, const Mark& after, Budget& budget, FindingSink take) override {
    Dispatcher& host = dispatcher_;
    Question question(
        {host.options_, host.subject_, host.broker_, host.counts_, host.worker_heard_}, query_,
        after, std::move(journal_), budget);
    std::unique_lock lock(host.mutex_);
    host.questions_[question.id()] = &question;
    lock.unlock();
    const absl::Cleanup withdraw = [&] {
      const std::scoped_lock again(host.mutex_);
      host.questions_.erase(question.id());
    };
    question.Run(cutter, take);
  }

 private:
  Dispatcher& dispatcher_;
  const v1::Query& query_;
  PartJournal journal_;
};

std::unique_ptr<Farm> NewFarm(Dispatcher* dispatcher, const v1::Query& query, PartJournal journal) {
  if (dispatcher == nullptr) return nullptr;
  return std::make_unique<QueryFarm>(*dispatcher, query, std::move(journal));
}

Dispatcher::Dispatcher(ClusterOptions options)
    : options_(std::move(options)),
      subject_(fmt::format("{}{:016x}", kServerSubjects, RandomId())),
      broker_(options_, "zermelod") {
  broker_.Listen(subject_);
}

void Dispatcher::Start() {
  clerk_ = std::jthread([this](const std::stop_token& stop) { Serve(stop); });
}

void Dispatcher::Stop() { clerk_ = {}; }

size_t Dispatcher::CountRunningPieces() {
  const std::scoped_lock lock(mutex_);
  size_t count = 0;
  for (const auto& [id, question] : questions_) count += question->CountRunningPieces();
  return count;
}

void Dispatcher::Serve(const std::stop_token& stop) {
  try {
    broker_.DeclareQueue(options_.ack_wait);  // So that workers can wait.
  } catch (const BrokerError& error) {
    Log(LogLevel::kWarning, "broker", {{"message", error.what()}});
  }
  while (!stop.stop_requested()) {
    std::vector<Broker::Message> requests;
    for (auto patience = kBetweenStopChecks; requests.size() < kMostRequestsAtOnce; patience = {}) {
      std::optional<Broker::Message> request = broker_.Receive(patience);
      if (!request) break;
      requests.push_back(*std::move(request));
    }
    AnswerAll(requests);
    if (const std::optional<std::string> why = broker_.ended()) {
      Log(LogLevel::kError, "broker", {{"message", *why}});
      return;
    }
  }
}

// Parts that come together are stored together, before any of their workers is answered.
void Dispatcher::AnswerAll(const std::vector<Broker::Message>& requests) {
  struct Owed {
    const Broker::Message* request;
    pb::Reply reply;
  };
  std::map<Question*, std::vector<Owed>> after_storing;
  const std::scoped_lock lock(mutex_);
  for (const Broker::Message& request : requests) {
    pb::Report report;
    pb::Reply reply;
    reply.set_order(pb::ORDER_STOP);
    if (Parse(request.data(), report) && questions_.contains(report.notice().question())) {
      Question* question = questions_[report.notice().question()];
      reply = question->Answer(report);
      if (reply.order() == pb::ORDER_GO_ON) worker_heard_ = std::chrono::steady_clock::now();
      if (report.has_part()) {
        after_storing[question].push_back({&request, std::move(reply)});
        continue;
      }
    }
    request.Reply(reply.SerializeAsString());
  }
  for (auto& [question, debts] : after_storing) {
    const bool is_stored = question->Store();
    for (Owed& owed : debts) {
      if (!is_stored) owed.reply.set_order(pb::ORDER_REPEAT);
      owed.request->Reply(owed.reply.SerializeAsString());
    }
  }
}

}  // namespace zermelo::server
