// One thread goes round a loop: it joins the runs that have ended, starts the oldest queued jobs
// that there is room for, each as a JobRun on a thread of its own, and takes a step in tidying the
// store. Jobs that are with a cluster's workers are counted apart from the rest, so that a lack of
// workers holds up no job that needs none.
//
// To find a job that kills the server, each start is counted on disk before the work begins.
// Progress or an orderly stop clears the count, so what is left after a restart counts crashes. A
// job's last chance is taken with no other job running, so that none is given up for another's
// fault.

#include "server/jobs/runner.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "server/jobs/states.h"
#include "server/log/log.h"

namespace zermelo::server {
namespace {

constexpr std::chrono::milliseconds kBetweenRounds{1000};
// The store's lock is not fair, so a long tidying must leave others room to take it.
constexpr std::chrono::milliseconds kBetweenTidySteps{1};

}  // namespace

JobRunner::JobRunner(JobStore& store, Scheduler& scheduler, Dispatcher* dispatcher,
                     JobOptions options)
    : store_(store), scheduler_(scheduler), dispatcher_(dispatcher), options_(std::move(options)) {}

void JobRunner::Start() {
  thread_ = std::jthread([this] { Supervise(); });
}

void JobRunner::Close() {
  const std::scoped_lock lock(mutex_);
  closed_ = true;
  wake_.notify_all();
}

void JobRunner::Stop() {
  Close();
  if (thread_.joinable()) thread_.join();
  std::unique_lock lock(mutex_);
  for (const Active& job : active_) job.run->Interrupt();
  wake_.wait(lock, [this] { return std::ranges::all_of(active_, &Active::done); });
  lock.unlock();
  Reap();
  stopped_ = true;
}

void JobRunner::Wake() {
  const std::scoped_lock lock(mutex_);
  woken_ = true;
  wake_.notify_all();
}

void JobRunner::Drop(const std::string& id) {
  Wake();
  const std::scoped_lock lock(mutex_);
  const auto job = std::ranges::find(active_, id, &Active::id);
  if (job != active_.end()) job->run->Interrupt();
}

std::optional<v1::Progress> JobRunner::ProgressOf(const std::string& id) {
  const std::scoped_lock lock(mutex_);
  const auto job = std::ranges::find(active_, id, &Active::id);
  return job == active_.end() ? std::nullopt : job->run->progress();
}

std::vector<std::string> JobRunner::Waiting() {
  const std::scoped_lock lock(mutex_);
  std::vector<std::string> ids;
  for (const Active& job : active_) {
    const std::optional<v1::Progress> progress = job.run->progress();
    if (progress && progress->wait() == v1::WAIT_PLACE) ids.push_back(job.id);
  }
  return ids;
}

bool JobRunner::busy() {
  const std::scoped_lock lock(mutex_);
  return !std::ranges::all_of(active_, &Active::done);
}

void JobRunner::Supervise() {
  std::string last_trouble;
  // On a full disk one step may fail while another would make room.
  const auto attempt = [&](auto step) {
    try {
      return step();
    } catch (const std::exception& error) {
      if (std::exchange(last_trouble, error.what()) != error.what()) {
        Log(LogLevel::kError, "store", {{"message", error.what()}});
      }
      return false;
    }
  };
  for (bool recovered = false;;) {
    Reap();
    recovered = recovered || attempt([this] { return Recover(); });
    while (recovered && attempt([this] { return StartNext(); })) continue;
    const bool tidying = attempt([this] {
      using Clock = std::chrono::system_clock;
      const bool for_ever = options_.retention.count() == 0;
      return store_.DeleteExpired(for_ever ? Clock::time_point()
                                           : Clock::now() - options_.retention);
    });
    std::unique_lock lock(mutex_);
    wake_.wait_for(lock, tidying ? kBetweenTidySteps : kBetweenRounds,
                   [this] { return woken_ || closed_; });
    if (closed_) return;
    woken_ = false;
  }
}

// Any job that the store has as running was so when a server died.
bool JobRunner::Recover() {
  const auto any = [](const auto&...) { return true; };
  while (const auto found = store_.Oldest(v1::JOB_STATE_RUNNING, any)) {
    LogState(store_.Update(found->id(), [this](v1::Job& job) {
      job.set_state(v1::JOB_STATE_QUEUED);
      const uint32_t crashes = job.starts_without_progress();
      if (crashes < options_.crashes) return;
      Fail({v1::ERROR_REASON_JOB_CRASHED,
            fmt::format("the job was given up: the server died under it {} with no progress made",
                        crashes == 1 ? "once" : fmt::format("{} times in a row", crashes))},
           job);
    }));
  }
  return true;
}

// The oldest queued job of a kind that there is room for.
std::optional<v1::Job> JobRunner::ChooseNext() {
  const auto now = std::chrono::steady_clock::now();
  std::erase_if(retry_after_, [&](const auto& job) { return job.second <= now; });

  std::unique_lock lock(mutex_);
  const size_t spread = std::ranges::count_if(active_, [](const Active& job) {
    return job.is_spread_sweep ||
           job.run->progress().value_or(v1::Progress()).wait() == v1::WAIT_WORKERS;
  });
  const size_t local = active_.size() - std::min(spread, options_.running);
  lock.unlock();
  const bool has_workers = dispatcher_ != nullptr;
  const bool can_spread = has_workers && spread < options_.running;
  const bool can_run_here = local < options_.running;
  if (!can_spread && !can_run_here) return std::nullopt;

  const auto suits = [&](const std::string& id, absl::FunctionRef<v1::Query()> query) {
    if (retry_after_.contains(id)) return false;
    if (!is_spread_sweep_.contains(id)) is_spread_sweep_[id] = has_workers && query().has_sweep();
    return is_spread_sweep_[id] ? can_spread : can_run_here;
  };
  std::optional<v1::Job> next = store_.Oldest(v1::JOB_STATE_QUEUED, suits);
  if (!next && local == 0 && spread == 0) is_spread_sweep_.clear();  // Of cancelled jobs.
  return next;
}

bool JobRunner::StartNext() {
  const std::optional<v1::Job> next = ChooseNext();
  if (!next) return false;
  const bool is_spread_sweep = is_spread_sweep_.extract(next->id()).mapped();
  const uint32_t crashes = next->starts_without_progress();
  const bool alone = crashes > 0 && crashes + 1 >= options_.crashes;

  std::unique_lock lock(mutex_);
  if (closed_ || std::ranges::count(active_, next->id(), &Active::id) > 0 ||
      (!active_.empty() && (alone || active_.front().alone))) {
    return false;
  }
  // It is listed before it is marked as running, so that no cancellation can miss it.
  Active& active = active_.emplace_back(
      Active{next->id(), alone, is_spread_sweep,
             std::make_unique<JobRun>(*next, store_, scheduler_, dispatcher_, options_)});
  lock.unlock();

  absl::Cleanup abandon = [&] { MarkDone(active); };
  const v1::Job started = store_.Update(next->id(), [](v1::Job& job) {
    job.set_state(v1::JOB_STATE_RUNNING);
    job.set_starts(job.starts() + 1);
    job.set_starts_without_progress(job.starts_without_progress() + 1);
  });
  if (IsFinished(started)) return true;
  LogState(started);
  active.thread = std::jthread([this, &active] {
    active.run->Run();
    MarkDone(active);
    Wake();
  });
  std::move(abandon).Cancel();
  return true;
}

void JobRunner::MarkDone(Active& active) {
  const std::scoped_lock lock(mutex_);
  active.done = true;
  wake_.notify_all();
}

void JobRunner::Reap() {
  std::list<Active> done;  // Their threads are joined once the lock is free.
  const std::scoped_lock lock(mutex_);
  for (auto job = active_.begin(); job != active_.end();) {
    const auto current = job++;
    if (!current->done) continue;
    retry_after_[current->id] = std::chrono::steady_clock::now() + current->run->retry_delay();
    done.splice(done.end(), active_, current);
  }
}

}  // namespace zermelo::server
