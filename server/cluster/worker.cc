// One thread takes a notice from the broker's queue, asks the server that it names for a
// PieceLease, and solves the cells that the server gives it, sending results as they are found.
// Only then does it acknowledge the notice, so the broker delivers a dead worker's piece to
// another. The solvers of the latest questions are kept, so that their next pieces find their
// tables filled.

#include "server/cluster/worker.h"

#include <fmt/core.h>
#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <climits>
#include <utility>

#include "core/base/error.h"
#include "server/answers/convert.h"
#include "server/answers/failure.h"
#include "server/answers/summary.h"
#include "server/answers/sweep.h"
#include "server/cluster/piece_lease.h"
#include "server/log/log.h"
#include "server/scheduling/pause.h"

namespace zermelo::server {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds kLongestPull{500};
constexpr std::chrono::milliseconds kAfterTrouble{100};
constexpr std::chrono::seconds kStateLife{5};  // With no work at all.
constexpr size_t kMostInstances = 8;
constexpr uint64_t kRefusalsBeforePause = 8;

std::string NameOfThisProcess() {
  std::array<char, HOST_NAME_MAX + 1> host{};
  gethostname(host.data(), host.size() - 1);
  return wire::ValidUtf8(fmt::format("{}:{}", host.data(), getpid()));
}

}  // namespace

// What is kept of a question from one of its pieces to the next.
struct Worker::QuestionState {
  QuestionState(uint64_t id, v1::Query asked, SharedResources& resources, MemoryPool& memory)
      : question(id), query(std::move(asked)), budget([&] {
          Allowance allowance = resources.AllowanceFor(query.budget(), memory);
          allowance.cancel = cancel.get_token();
          return allowance;
        }()) {}

  // If the question fails in this piece, that is its result.
  PieceCost Solve(const Piece& piece, PieceLease& lease) {
    const std::stop_callback follow(lease.revoked(), [this] { cancel.request_stop(); });
    lease.Watch(budget.progress());
    Mark reached = piece.after;
    try {
      if (!solver) {
        solver = query.has_sweep()
                     ? NewSweepSolver(FromProto(query), OptionsOf(query.sweep()), budget)
                     : NewAnalysisSolver(FromProto(query), budget);
      }
      return solver->Solve(piece, lease.should_yield(), [&](const PieceResult& result) {
        lease.Send(ToPart(result));
        reached = result.piece.through;
      });
    } catch (const Error& error) {
      if (error.reason() == Reason::kCancelled) throw;
      lease.Send(FailedPart(reached, FailureOfCurrentException()));
      throw;
    }
  }

  uint64_t question;
  v1::Query query;
  std::stop_source cancel;
  Budget budget;
  std::unique_ptr<PieceSolver> solver;
};

Worker::Worker(const ClusterOptions& options, const Limits& limits, const std::string& data_dir)
    : options_(options),
      resources_(data_dir, limits),
      name_(NameOfThisProcess()),
      broker_(options, "zermelod --worker " + name_),
      memory_(limits.memory_bytes) {
  UseGenerousStacks();
  memory_.SetReclaimer([this] { return DropOldestState(); });
}

Worker::~Worker() { Stop(); }

void Worker::Start() {
  thread_ = std::jthread([this] { Work(); });
}

void Worker::Stop() {
  Drain();
  stopping_.request_stop();
  thread_ = {};
}

void Worker::Work() {
  std::string trouble;
  for (Clock::time_point worked = Clock::now(); !draining_.stop_requested();) {
    try {
      if (const std::optional<Broker::Message> item = broker_.Dequeue(kLongestPull)) {
        busy_ = true;
        draining_.stop_requested() ? item->Return() : Take(*item);
        busy_ = false;
        worked = Clock::now();
      }
      trouble.clear();
    } catch (const BrokerError& error) {
      if (std::exchange(trouble, error.what()) != error.what()) {
        Log(LogLevel::kWarning, "broker", {{"message", trouble}});
      }
      Pause(kAfterTrouble, draining_.get_token());
    }
    if (Clock::now() - worked > kStateLife && DropOldestState()) malloc_trim(0);
  }
}

// An item may be acknowledged whenever it is in doubt: a server that wants it publishes it again.
void Worker::Take(const Broker::Message& item) {
  pb::Notice notice;
  if (!Parse(item.data(), notice) || !notice.server().starts_with(kServerSubjects)) {
    item.Ack();
    return;
  }
  PieceLease lease(broker_, item, notice, draining_.get_token(), stopping_.get_token());
  const pb::Reply reply = lease.Begin(name_, options_.version);
  if (reply.order() == pb::ORDER_REFUSE) {
    item.Ack();  // Were it returned, it would stand first in the queue, before other servers'
                 // pieces.
    Refuse(reply.version(), std::chrono::milliseconds(reply.ack_wait_ms()));
  } else if (reply.order() == pb::ORDER_GO_ON) {
    refusals_ = 0;
    Solve(item, notice.question(), FromSpan(reply.span()), lease);
  } else {
    item.Ack();
  }
}

// If there seems to be no other work, it leaves the queue to other workers for a while.
void Worker::Refuse(const std::string& version, std::chrono::milliseconds ack_wait) {
  if (Clock::now() >= next_complaint_) {
    next_complaint_ = Clock::now() + ack_wait;
    Log(LogLevel::kError, "piece",
        {{"message", fmt::format("refused: the server is version {}, and this worker is {}",
                                 version, options_.version)}});
  }
  if (++refusals_ % kRefusalsBeforePause != 0) return;
  busy_ = false;
  Pause(ack_wait, draining_.get_token());
}

void Worker::Solve(const Broker::Message& item, uint64_t question, const Piece& piece,
                   PieceLease& lease) {
  const Clock::time_point start = Clock::now();
  std::unique_ptr<QuestionState> state;
  pb::Leave leave;
  try {
    state = StateFor(question, lease);
    *leave.mutable_cost() = ToCost(state->Solve(piece, lease));
  } catch (const std::exception& error) {
    if (!lease.revoked().stop_requested()) leave.set_fault(wire::ValidUtf8(error.what()));
  }
  // One that was revoked says nothing, as the piece may be another's now.
  const bool has_news = leave.has_cost() || !leave.fault().empty() || stopping_.stop_requested();
  lease.Leave(has_news ? std::optional(leave) : std::nullopt);
  leave.fault().empty() ? item.Ack() : item.Return();

  Log(leave.fault().empty() ? LogLevel::kInfo : LogLevel::kError, "piece",
      {{"query", state ? Summarize(state->query) : ""},
       {"cells", static_cast<double>(leave.cost().cells())},
       {"seconds", std::chrono::duration<double>(Clock::now() - start).count()},
       {"message", leave.has_cost() || !leave.fault().empty() ? leave.fault() : "stopped"}});
  if (leave.has_cost() && !state->cancel.stop_requested()) Keep(std::move(state));
}

std::unique_ptr<Worker::QuestionState> Worker::StateFor(uint64_t question, PieceLease& lease) {
  std::unique_lock lock(mutex_);
  const auto kept = std::ranges::find(kept_, question, &QuestionState::question);
  if (kept != kept_.end()) {
    std::unique_ptr<QuestionState> state = std::move(*kept);
    kept_.erase(kept);
    return state;
  }
  lock.unlock();
  return std::make_unique<QuestionState>(question, lease.FetchQuery(), resources_, memory_);
}

void Worker::Keep(std::unique_ptr<QuestionState> state) {
  const std::scoped_lock lock(mutex_);
  kept_.push_front(std::move(state));
  if (kept_.size() > kMostInstances) kept_.pop_back();
}

bool Worker::DropOldestState() {
  const std::scoped_lock lock(mutex_);
  if (kept_.empty()) return false;
  kept_.pop_back();
  return true;
}

}  // namespace zermelo::server
