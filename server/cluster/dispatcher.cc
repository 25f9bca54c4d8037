// Every worker's request comes to this server's one subject. The reply thread takes all that have
// come, hands each to the DistributedQuestion that it names, and replies. A reply to a result is
// held back until the result is on disk, so a worker that is told to go on can forget it; results
// that come together share one commit. A second thread declares the broker's queue every second,
// since the broker may have restarted without it.

#include "server/cluster/dispatcher.h"

#include <fmt/core.h>

#include <chrono>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "core/base/error.h"
#include "server/cluster/distributed_question.h"
#include "server/log/log.h"
#include "server/scheduling/pause.h"

namespace zermelo::server {
namespace {

constexpr std::chrono::milliseconds kBetweenStopChecks{100};
constexpr size_t kMostRequestsAtOnce = 256;

}  // namespace

class ClusterExecutor final : public PieceExecutor {
 public:
  ClusterExecutor(Dispatcher& dispatcher, const v1::Query& query, RunSlot& slot,
                  PartStorage storage)
      : dispatcher_(dispatcher), query_(query), slot_(slot), storage_(std::move(storage)) {}

  int CountIdleWorkers() override {
    try {
      return dispatcher_.broker_.demand().idle_workers;
    } catch (const BrokerError&) {
      return 0;
    }
  }

  void Gather(PieceSplitter& splitter, const Mark& after, Budget& budget,
              PieceResultSink take) override {
    slot_.Release(v1::WAIT_WORKERS);
    try {
      Spread(splitter, after, budget, take);
    } catch (const Error& error) {
      // Only this leaves the server any work to speak of: an analysis that the workers cannot hold.
      if (query_.has_analyze() && error.reason() == Reason::kOutOfMemory) slot_.Reacquire();
      throw;
    }
  }

 private:
  void Spread(PieceSplitter& splitter, const Mark& after, Budget& budget, PieceResultSink take) {
    DistributedQuestion question({dispatcher_.options_, dispatcher_.subject_, dispatcher_.broker_,
                                  dispatcher_.counts_, dispatcher_.worker_heard_},
                                 query_, after, std::move(storage_), budget);
    std::unique_lock lock(dispatcher_.mutex_);
    dispatcher_.questions_[question.id()] = &question;
    lock.unlock();
    const absl::Cleanup withdraw = [&] {
      const std::scoped_lock again(dispatcher_.mutex_);
      dispatcher_.questions_.erase(question.id());
    };
    question.Run(splitter, take);
  }

  Dispatcher& dispatcher_;
  const v1::Query& query_;
  RunSlot& slot_;
  PartStorage storage_;
};

std::unique_ptr<PieceExecutor> NewClusterExecutor(Dispatcher* dispatcher, const v1::Query& query,
                                                  RunSlot& slot, PartStorage storage) {
  if (dispatcher == nullptr) return nullptr;
  return std::make_unique<ClusterExecutor>(*dispatcher, query, slot, std::move(storage));
}

Dispatcher::Dispatcher(ClusterOptions options)
    : options_(std::move(options)),
      subject_(fmt::format("{}{:016x}", kServerSubjects, RandomId())),
      broker_(options_, "zermelod", subject_) {}

void Dispatcher::Start() {
  reply_thread_ = std::jthread([this](const std::stop_token& stop) { Serve(stop); });
  queue_thread_ = std::jthread([this](const std::stop_token& stop) { KeepQueue(stop); });
}

void Dispatcher::Stop() {
  queue_thread_.request_stop();
  reply_thread_ = {};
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
  struct PendingReply {
    const Broker::Message* request;
    pb::Reply reply;
  };
  std::map<DistributedQuestion*, std::vector<PendingReply>> after_storing;
  const std::scoped_lock lock(mutex_);
  for (const Broker::Message& request : requests) {
    pb::Report report;
    pb::Reply reply;
    reply.set_order(pb::ORDER_STOP);
    if (Parse(request.data(), report) && questions_.contains(report.notice().question())) {
      DistributedQuestion* question = questions_[report.notice().question()];
      reply = question->Answer(report);
      if (reply.order() == pb::ORDER_GO_ON) worker_heard_ = std::chrono::steady_clock::now();
      if (report.has_part()) {
        after_storing[question].push_back({&request, std::move(reply)});
        continue;
      }
    }
    request.Reply(reply.SerializeAsString());
  }
  for (auto& [question, replies] : after_storing) {
    const bool is_stored = question->Store();
    for (PendingReply& pending : replies) {
      if (!is_stored) pending.reply.set_order(pb::ORDER_REPEAT);
      pending.request->Reply(pending.reply.SerializeAsString());
    }
  }
}

}  // namespace zermelo::server
