// Two threads share the question's PieceTracker. The question's own thread cuts pieces while the
// queue is short, publishes a notice of each, and takes the results in order. The dispatcher's
// thread puts the workers' reports in, and stores a job's results.
//
// The broker is not trusted to keep anything. Five times a second the question compares the pieces
// that nobody is working on with the notices that the broker holds, and publishes again any that is
// missing.

#include "server/cluster/distributed_question.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "server/answers/failure.h"
#include "server/log/log.h"

namespace zermelo::server {
namespace {

constexpr std::chrono::milliseconds kBetweenPolls{25};
constexpr std::chrono::milliseconds kBetweenReconciling{200};
constexpr std::chrono::seconds kAfterOutage{1};
constexpr std::chrono::milliseconds kWaitWorthShowing{300};

}  // namespace

DistributedQuestion::DistributedQuestion(Shared shared, const v1::Query& query, const Mark& after,
                                         PartStorage storage, Budget& budget)
    : shared_(shared),
      query_(query.SerializeAsString()),
      budget_(budget),
      phase_(budget.progress().Read().phase),
      storage_(std::move(storage)),
      tracker_(after, shared.options, budget.progress(), shared.counts),
      cells_(storage_.cells_done) {
  for (pb::Part& part : std::exchange(storage_.parts, {})) {
    const uint64_t number = part.number();
    if (!tracker_.Restore(std::move(part))) spent_.push_back(number);
  }
}

void DistributedQuestion::Run(PieceSplitter& splitter, PieceResultSink take) {
  for (Clock::time_point next_reconciling;; budget_.Poll()) {
    if (Clock::now() >= next_reconciling) {
      ShowWait(Reconcile());
      next_reconciling = Clock::now() + kBetweenReconciling;
    }
    CutAndPublish(splitter);

    std::unique_lock lock(mutex_);
    if (tracker_.finished()) return;
    std::optional<pb::Part> part = tracker_.Take(Clock::now());
    if (!part) {
      changed_.wait_for(lock, kBetweenPolls, [this] { return has_news_; });
      has_news_ = false;
      continue;
    }
    if (part->failure() == v1::ERROR_REASON_JOB_CRASHED && cells_ > 0) {
      part->mutable_failure_message()->insert(0, fmt::format("after cell {}: ", cells_));
    }
    cells_ += part->cells();
    if (storage_.save && cells_ > 0) taken_.emplace_back(cells_, part->number());
    lock.unlock();
    budget_.progress().CopyEngine(part->engine());
    if (part->native()) budget_.progress().NoteNative();
    take(FromPart(*part));
  }
}

pb::Reply DistributedQuestion::Answer(const pb::Report& report) {
  const std::scoped_lock lock(mutex_);
  pb::Reply reply = tracker_.Answer(report, Clock::now());
  if (report.has_query_from()) {
    *reply.mutable_query() = SliceOf(query_, report.query_from(), shared_.broker.slice_bytes());
  }
  if (report.has_begin()) workers_idle_ = false;  // Until the broker says so again.
  reply.set_others_idle(workers_idle_ && !tracker_.has_queue());
  if (reply.order() == pb::ORDER_GO_ON) heard_ = Clock::now();
  if (report.news_case() != pb::Report::NEWS_NOT_SET) {
    has_news_ = true;
    changed_.notify_one();
  }
  return reply;
}

bool DistributedQuestion::Store() {
  std::unique_lock lock(mutex_);
  std::ranges::move(tracker_.NewParts(), std::back_inserter(unsaved_));
  if (!storage_.save) unsaved_.clear();
  if (unsaved_.empty()) return true;
  lock.unlock();
  uint64_t covered = 0;
  try {
    covered = storage_.save(unsaved_, spent_);
  } catch (const Refusal& refusal) {
    if (!store_refuses_.exchange(true) && refusal.reason() != v1::ERROR_REASON_UNKNOWN_JOB) {
      Log(LogLevel::kError, "store", {{"message", refusal.what()}});
    }
    return false;
  }
  store_refuses_ = false;
  unsaved_.clear();
  spent_.clear();
  lock.lock();
  for (; !taken_.empty() && taken_.front().first <= covered; taken_.pop_front()) {
    spent_.push_back(taken_.front().second);
  }
  return true;
}

size_t DistributedQuestion::CountRunningPieces() {
  const std::scoped_lock lock(mutex_);
  return tracker_.CountAttended(Clock::now());
}

// Cutting runs the caller's expressions, so the lock is not held for it.
void DistributedQuestion::CutAndPublish(PieceSplitter& splitter) {
  while (is_declared_) {
    std::unique_lock lock(mutex_);
    const std::optional<Piece> rest = tracker_.NextToCut(Clock::now());
    const std::optional<PieceCost> cost = tracker_.NewCost();
    lock.unlock();
    if (cost) splitter.Learn(*cost);
    if (!rest) return;
    const Piece piece = {rest->after, splitter.Cut(*rest)};
    lock.lock();
    const uint64_t number = tracker_.Open(piece);
    lock.unlock();
    ++shared_.counts.published;
    try {
      Publish(number);
    } catch (const BrokerError&) {
      is_declared_ = false;  // Reconcile will mend it, or say why not.
    }
  }
}

void DistributedQuestion::Publish(uint64_t piece) {
  pb::Notice notice;
  notice.set_server(shared_.subject);
  notice.set_question(id_);
  notice.set_piece(piece);
  shared_.broker.Enqueue(NameOf(piece), notice.SerializeAsString());
}

std::string DistributedQuestion::Reconcile() {
  const auto unattended = [this] {
    const std::scoped_lock lock(mutex_);
    return tracker_.UnleasedPieces(Clock::now());
  };
  Broker::Demand demand;
  try {
    if (!std::exchange(is_declared_, true)) shared_.broker.DeclareQueue(shared_.options.ack_wait);
    demand = shared_.broker.demand();
    workers_idle_ = demand.idle_workers > 0;
    // After an outage, workers that are still busy need a moment to say so.
    if (Clock::now() - troubled_ > kAfterOutage && !unattended().empty()) {
      const std::set<std::string> queued = shared_.broker.Queued(fmt::format("{:016x}", id_));
      for (const uint64_t piece : unattended()) {
        if (queued.contains(NameOf(piece))) continue;
        Publish(piece);
        ++shared_.counts.republished;
      }
    }
    trouble_.clear();
  } catch (const BrokerError& error) {
    // A job can wait for the broker to let the server in again.
    if (const auto why = shared_.broker.refusal(); why && !storage_.save)
      throw Refusal(v1::ERROR_REASON_UNAVAILABLE, *why);
    troubled_ = Clock::now();
    is_declared_ = false;
    if (std::exchange(trouble_, error.what()) != error.what()) {
      Log(LogLevel::kWarning, "broker", {{"message", trouble_}});
    }
    return "waiting: no broker";
  }
  if (store_refuses_) return "waiting for the disk";
  const std::scoped_lock lock(mutex_);
  const Clock::time_point now = Clock::now();
  if (tracker_.CountAttended(now) > 0 || now - heard_ < kWaitWorthShowing) return "";
  if (tracker_.was_refused(now)) return "waiting: no worker of version " + shared_.options.version;
  const bool are_busy =
      demand.has_items_out && now - shared_.worker_heard.load() < shared_.options.ack_wait;
  return are_busy ? "waiting: every worker is busy" : "waiting: no worker";
}

void DistributedQuestion::ShowWait(const std::string& why) {
  if (std::exchange(shown_wait_, why) == why) return;
  Progress& progress = budget_.progress();
  fraction_ = progress.Read().fraction.value_or(fraction_);
  progress.SetPhase(why.empty() ? phase_ : why);
  if (why.empty()) progress.SetFraction(fraction_);
}

std::string DistributedQuestion::NameOf(uint64_t piece) const {
  return fmt::format("{:016x}.{}", id_, piece);
}

}  // namespace zermelo::server
