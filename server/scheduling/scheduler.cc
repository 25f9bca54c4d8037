#include "server/scheduling/scheduler.h"

#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <system_error>
#include <utility>

#include "server/answers/convert.h"
#include "server/failure.h"

namespace zermelo::server {
namespace {

using Clock = Ticket::Clock;

constexpr std::chrono::milliseconds kTick{25};
// Work that takes longer is not small.
constexpr std::chrono::milliseconds kSmall{50};

}  // namespace

Scheduler::Scheduler(const Limits& limits, Dispatcher* dispatcher)
    : limits_(limits), dispatcher_(dispatcher), memory_(limits.memory_bytes) {
  UseGenerousStacks();
  supervisor_ = std::jthread([this] { Supervise(); });
}

Scheduler::~Scheduler() {
  Stop();
  std::unique_lock lock(mutex_);
  workers_gone_.wait(lock, [this] { return workers_ == 0; });
}

std::shared_ptr<Ticket> Scheduler::Submit(Assignment assignment) {
  auto ticket = std::make_shared<Ticket>(assignment);
  std::optional<wire::Failure> refusal;
  const v1::Budget& budget = assignment.budget;
  if (budget.has_time_limit() && FromProto(budget.time_limit()).count() <= 0) {
    refusal = {v1::ERROR_REASON_BAD_REQUEST, "the time limit must be positive"};
  } else {
    std::unique_lock lock(mutex_);
    refusal = Admit(assignment, ticket);
    std::condition_variable* const wanted = WhomToWake();
    lock.unlock();  // Or the worker would wake only to wait for it.
    if (wanted != nullptr) wanted->notify_one();
  }
  if (refusal) ticket->Abort(*refusal);
  return ticket;
}

void Scheduler::Close() {
  const std::scoped_lock lock(mutex_);
  closed_ = true;
}

void Scheduler::Stop() {
  std::unique_lock lock(mutex_);
  closed_ = stopping_ = true;
  const auto tasks = AllTasks();
  lock.unlock();
  work_arrived_.notify_all();
  supervisor_needed_.notify_all();
  for (const auto& task : tasks) task->Abort(Stopping());
}

Scheduler::Load Scheduler::load() {
  const std::scoped_lock lock(mutex_);
  DropAbandoned();
  return {running_, entries_.size() - running_, memory_.used(), shared_};
}

std::optional<wire::Failure> Scheduler::Admit(Assignment& assignment,
                                              const std::shared_ptr<Ticket>& ticket) {
  if (closed_) return Stopping();
  // A task that has ended holds no place, though its worker may not be free just yet.
  size_t places = 0;
  for (const Entry& entry : entries_) {
    if (!assignment.key.empty() && entry.key == assignment.key && entry.task->Join(ticket)) {
      ++shared_;
      return std::nullopt;
    }
    places += entry.task->ended() ? 0 : 1;
  }
  if (!assignment.admitted && places >= limits_.running + limits_.queued) {
    return wire::Failure{v1::ERROR_REASON_QUEUE_FULL,
                         "the server's queue is full; try again later"};
  }
  const v1::Budget& budget = assignment.budget;
  auto task = std::make_shared<Task>(
      std::move(assignment.work),
      Allowance{.memory_bytes = Capped(budget.memory_bytes(), limits_.memory_bytes),
                .threads = static_cast<int>(Capped(budget.threads(), limits_.threads)),
                .shared_memory = &memory_});
  task->Join(ticket);
  entries_.push_back({.task = std::move(task),
                      .key = std::move(assignment.key),
                      .background = assignment.background,
                      .stage = assignment.admitted ? Stage::kWaiting : Stage::kUntried});
  if (std::exchange(supervisor_idle_, false)) supervisor_needed_.notify_one();
  return std::nullopt;
}

void Scheduler::DropAbandoned() {
  std::erase_if(entries_, [](const Entry& entry) {
    return (entry.stage == Stage::kUntried || entry.stage == Stage::kWaiting) &&
           entry.task->ended();
  });
}

// The oldest that waits, if it can run. Or else the newest, for a trial: a burst of long questions
// must not stand before a small one.
Scheduler::Entries::iterator Scheduler::Next() {
  auto next = entries_.end();
  for (auto entry = entries_.begin(); entry != entries_.end(); ++entry) {
    if (entry->stage == Stage::kRunning || entry->stage == Stage::kOnTrial) continue;
    if (running_ < limits_.running) return entry;
    if (entry->stage == Stage::kUntried && on_trial_ < limits_.trials) next = entry;
  }
  return next;
}

std::condition_variable* Scheduler::WhomToWake() {
  if (Next() == entries_.end()) return nullptr;
  return idle_workers_ > 0 ? &work_arrived_ : &supervisor_needed_;
}

void Scheduler::CallWorker() {
  if (std::condition_variable* const wanted = WhomToWake()) wanted->notify_one();
}

// Only the supervisor hires, because a thread inherits the priority of the one that starts it.
void Scheduler::Hire() {
  try {
    // Detached, since a thread of low priority may be long in ending.
    std::thread([this] { Work(); }).detach();
  } catch (const std::system_error&) {
    return;  // The system is out of threads, so the task waits.
  }
  ++workers_;
  ++idle_workers_;
}

// Linux gives each thread a priority of its own.
void Scheduler::Demote(Entry& entry) const {
  if (limits_.long_work_nice == 0 || std::exchange(entry.demoted, true)) return;
  setpriority(PRIO_PROCESS, entry.thread,
              getpriority(PRIO_PROCESS, entry.thread) + limits_.long_work_nice);
}

std::vector<std::shared_ptr<Task>> Scheduler::AllTasks() const {
  std::vector<std::shared_ptr<Task>> tasks;
  tasks.reserve(entries_.size());
  for (const Entry& entry : entries_) tasks.push_back(entry.task);
  return tasks;
}

void Scheduler::Work() {
  std::unique_lock lock(mutex_);
  while (true) {
    work_arrived_.wait(lock, [this] { return stopping_ || Next() != entries_.end(); });
    --idle_workers_;
    if (stopping_ || !DoNext(lock)) break;
    ++idle_workers_;
  }
  CallWorker();
  if (--workers_ == 0) workers_gone_.notify_all();
}

// False if the thread was demoted, and must retire: only a privileged one gets its priority back.
bool Scheduler::DoNext(std::unique_lock<std::mutex>& lock) {
  const auto entry = Next();
  const bool trial = running_ >= limits_.running;
  size_t& busy = trial ? on_trial_ : running_;
  ++busy;
  entry->stage = trial ? Stage::kOnTrial : Stage::kRunning;
  entry->thread = gettid();
  entry->start = Clock::now();
  if (entry->background && !trial) Demote(*entry);
  CallWorker();
  lock.unlock();

  trial ? entry->task->Try(kSmall) : entry->task->Run();
  if (Clock::now() - entry->start > kSmall) malloc_trim(0);

  lock.lock();
  --busy;
  const bool demoted = entry->demoted;
  entry->stage = Stage::kWaiting;
  if (entry->task->ended()) entries_.erase(entry);
  return !demoted;
}

void Scheduler::Supervise() {
  std::unique_lock lock(mutex_);
  for (auto next_tick = Clock::now() + kTick; !stopping_;) {
    if (idle_workers_ == 0 && Next() != entries_.end()) Hire();
    const auto now = Clock::now();
    if (now < next_tick) {
      supervisor_needed_.wait_until(lock, next_tick);
      continue;
    }
    DropAbandoned();
    for (Entry& entry : entries_) {
      if (entry.stage == Stage::kRunning && now - entry.start > kSmall) Demote(entry);
    }
    const auto tasks = AllTasks();
    lock.unlock();
    for (const auto& task : tasks) task->Tick(now);
    lock.lock();
    // It goes idle only here, or every small question would have to wake it.
    supervisor_idle_ = true;
    supervisor_needed_.wait(lock,
                            [this] { return stopping_ || !entries_.empty() || !supervisor_idle_; });
    supervisor_idle_ = false;
    next_tick = Clock::now() + kTick;
  }
}

}  // namespace zermelo::server
