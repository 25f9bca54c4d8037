#include "server/cluster/dispatcher.h"

#include <fmt/core.h>

#include <chrono>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "core/base/error.h"
#include "server/cluster/question.h"
#include "server/pause.h"
#include "server/telemetry/log.h"

namespace zermelo::server {
namespace {

constexpr std::chrono::milliseconds kBetweenStopChecks{100};
constexpr size_t kMostRequestsAtOnce = 256;

}  // namespace

class QueryFarm final : public PieceExecutor {
 public:
  QueryFarm(Dispatcher& dispatcher, const v1::Query& query, Place& place, PartJournal journal)
      : dispatcher_(dispatcher), query_(query), place_(place), journal_(std::move(journal)) {}

  int CountIdleWorkers() override {
    try {
      return dispatcher_.broker_.demand().idle_workers;
    } catch (const BrokerError&) {
      return 0;
    }
  }

  void Gather(PieceSplitter& splitter, const Mark& after, Budget& budget,
              PieceResultSink take) override {
    place_.GiveUp(v1::WAIT_WORKERS);
    try {
      Spread(splitter, after, budget, take);
    } catch (const Error& error) {
      // Only this leaves the server any work to speak of: an analysis that the workers cannot hold.
      if (query_.has_analyze() && error.reason() == Reason::kOutOfMemory) place_.TakeBack();
      throw;
    }
  }

 private:
  void Spread(PieceSplitter& splitter, const Mark& after, Budget& budget, PieceResultSink take) {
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
    question.Run(splitter, take);
  }

  Dispatcher& dispatcher_;
  const v1::Query& query_;
  Place& place_;
  PartJournal journal_;
};

std::unique_ptr<PieceExecutor> NewFarm(Dispatcher* dispatcher, const v1::Query& query, Place& place,
                                       PartJournal journal) {
  if (dispatcher == nullptr) return nullptr;
  return std::make_unique<QueryFarm>(*dispatcher, query, place, std::move(journal));
}

Dispatcher::Dispatcher(ClusterOptions options)
    : options_(std::move(options)),
      subject_(fmt::format("{}{:016x}", kServerSubjects, RandomId())),
      broker_(options_, "zermelod", subject_) {}

void Dispatcher::Start() {
  clerk_ = std::jthread([this](const std::stop_token& stop) { Serve(stop); });
  queue_keeper_ = std::jthread([this](const std::stop_token& stop) { KeepQueue(stop); });
}

void Dispatcher::Stop() {
  queue_keeper_.request_stop();
  clerk_ = {};
}

size_t Dispatcher::CountRunningPieces() {
  const std::scoped_lock lock(mutex_);
  size_t count = 0;
  for (const auto& [id, question] : questions_) count += question->CountRunningPieces();
  return count;
}

std::optional<std::string> Dispatcher::Fault() const {
  if (std::optional<std::string> why = broker_.refusal()) return why;
  const std::scoped_lock lock(refusal_mutex_);
  return queue_refusal_;
}

// So that workers have a queue to wait on, and a refusal is known before any question meets it.
void Dispatcher::KeepQueue(const std::stop_token& stop) {
  constexpr std::chrono::seconds kBetweenDeclarations{1};
  std::string trouble;
  do {
    std::optional<std::string> refusal;
    try {
      broker_.DeclareQueue(options_.ack_wait);
      trouble.clear();
    } catch (const BrokerError& error) {
      if (error.is_refusal()) refusal = error.what();
      if (std::exchange(trouble, error.what()) != error.what()) {
        Log(LogLevel::kWarning, "broker", {{"message", trouble}});
      }
    }
    const std::scoped_lock lock(refusal_mutex_);
    queue_refusal_ = std::move(refusal);
  } while (Pause(kBetweenDeclarations, stop));
}

void Dispatcher::Serve(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    std::vector<Broker::Message> requests;
    for (auto patience = kBetweenStopChecks; requests.size() < kMostRequestsAtOnce; patience = {}) {
      std::optional<Broker::Message> request = broker_.Receive(patience);
      if (!request) break;
      requests.push_back(*std::move(request));
    }
    AnswerAll(requests);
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
