// Every task is an entry in one list, in order of arrival, under one lock. A task needs one of
// `Limits::running` slots to run, and a worker thread gives the next free slot to the oldest task
// that waits. A task that blocks releases its slot but keeps its thread, and gets the next free
// slot when it can go on.
//
// Nobody can tell beforehand that a question is small, so two things keep small ones fast. A task
// that finds no free slot is tried at once for a short time without one, and keeps its turn if that
// is not enough. And a task that has run for longer than that time has its thread's priority
// lowered.
//
// One supervisor thread starts workers as they are needed. On each tick it also lowers priorities,
// and has every task report its progress and check its callers' time limits.

#include "server/scheduling/scheduler.h"

#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <system_error>
#include <utility>

#include "server/answers/convert.h"
#include "server/answers/failure.h"

namespace zermelo::server {
namespace {

using Clock = TaskHandle::Clock;

constexpr std::chrono::milliseconds kTick{25};
// Work that takes longer is not small.
constexpr std::chrono::milliseconds kSmall{50};

}  // namespace

class Scheduler::EntrySlot final : public RunSlot {
 public:
  EntrySlot(Scheduler& scheduler, Entry& entry) : scheduler_(scheduler), entry_(entry) {}

  bool Release(v1::Wait why) override {
    std::unique_lock lock(scheduler_.mutex_);
    if (entry_.stage != Stage::kRunning) return false;
    entry_.stage = Stage::kPaused;
    entry_.paused = Clock::now();
    entry_.task->SetWait(why);
    scheduler_.FreeSlot();
    scheduler_.WakeWorker();
    const std::shared_ptr<Task> excess = scheduler_.PausedInExcess(entry_);
    lock.unlock();
    if (excess) {
      excess->Abort({v1::ERROR_REASON_QUEUE_FULL,
                     "too many calls are waiting for their readers or for workers, so this one was "
                     "ended; try again later"});
    }
    return true;
  }

  void Reacquire() override {
    std::unique_lock lock(scheduler_.mutex_);
    if (entry_.stage != Stage::kPaused) return;
    entry_.stage = Stage::kReturning;
    entry_.task->SetWait(v1::WAIT_PLACE);
    ++scheduler_.returning_;
    const bool has_slot = scheduler_.slot_freed_.wait(lock, entry_.task->stopped(), [this] {
      return scheduler_.running_ < scheduler_.limits_.running;
    });
    --scheduler_.returning_;
    scheduler_.running_ += has_slot ? 1 : 0;
    entry_.stage = has_slot ? Stage::kRunning : Stage::kPaused;
    entry_.task->SetWait(v1::WAIT_UNSPECIFIED);
  }

 private:
  Scheduler& scheduler_;
  Entry& entry_;
};

Scheduler::Scheduler(const Limits& limits, const std::string& data_dir)
    : limits_(limits), memory_(limits.memory_bytes), resources_(data_dir, limits) {
  UseGenerousStacks();
  supervisor_ = std::jthread([this] { Supervise(); });
}

Scheduler::~Scheduler() {
  Stop();
  std::unique_lock lock(mutex_);
  workers_gone_.wait(lock, [this] { return workers_ == 0; });
}

std::shared_ptr<TaskHandle> Scheduler::Submit(TaskSpec spec) {
  auto handle = std::make_shared<TaskHandle>(spec);
  std::optional<wire::Failure> refusal;
  const v1::Budget& budget = spec.budget;
  if (budget.has_time_limit() && FromProto(budget.time_limit()).count() <= 0) {
    refusal = {v1::ERROR_REASON_BAD_REQUEST, "the time limit must be positive"};
  } else {
    std::unique_lock lock(mutex_);
    refusal = Admit(spec, handle);
    std::condition_variable* const wanted = WhomToWake();
    lock.unlock();  // Or the worker would wake only to wait for it.
    if (wanted != nullptr) wanted->notify_one();
  }
  if (refusal) handle->Abort(*refusal);
  return handle;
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
  const size_t paused = std::ranges::count(entries_, Stage::kPaused, &Entry::stage);
  return {running_, entries_.size() - running_ - paused, paused, memory_.used(), shared_};
}

std::optional<wire::Failure> Scheduler::Admit(TaskSpec& spec,
                                              const std::shared_ptr<TaskHandle>& handle) {
  if (closed_) return Stopping();
  // A task that has ended holds no slot, though its worker may not be free just yet.
  size_t slots = 0;
  for (const Entry& entry : entries_) {
    if (!spec.key.empty() && entry.key == spec.key && entry.task->Join(handle)) {
      ++shared_;
      return std::nullopt;
    }
    slots += entry.task->ended() || entry.stage == Stage::kPaused ? 0 : 1;
  }
  if (!spec.admitted && slots >= limits_.running + limits_.queued) {
    return wire::Failure{v1::ERROR_REASON_QUEUE_FULL,
                         "the server's queue is full; try again later"};
  }
  auto task =
      std::make_shared<Task>(std::move(spec.work), resources_.AllowanceFor(spec.budget, memory_));
  task->Join(handle);
  entries_.push_back({.task = std::move(task),
                      .key = std::move(spec.key),
                      .background = spec.background,
                      .admitted = spec.admitted,
                      .stage = spec.admitted ? Stage::kWaiting : Stage::kUntried});
  if (std::exchange(supervisor_idle_, false)) supervisor_needed_.notify_one();
  return std::nullopt;
}

void Scheduler::DropAbandoned() {
  std::erase_if(entries_, [](const Entry& entry) {
    return (entry.stage == Stage::kUntried || entry.stage == Stage::kWaiting) &&
           entry.task->ended();
  });
}

void Scheduler::FreeSlot() {
  --running_;
  if (returning_ > 0) slot_freed_.notify_all();
}

// Each paused call holds a thread and buffers, so past the limit one must go: that whose reader has
// been away longest, or else the latest. Jobs have a limit of their own.
std::shared_ptr<Task> Scheduler::PausedInExcess(const Entry& latest) const {
  size_t calls = 0;
  const Entry* chosen = &latest;
  for (const Entry& entry : entries_) {
    if (entry.stage != Stage::kPaused || entry.admitted || entry.task->ended()) continue;
    ++calls;
    if (entry.task->wait() == v1::WAIT_READER && entry.paused < chosen->paused) chosen = &entry;
  }
  return calls > limits_.paused && !chosen->admitted ? chosen->task : nullptr;
}

// The oldest that waits, if it can run. Or else the newest, for a trial: a burst of long questions
// must not stand before a small one.
Scheduler::Entries::iterator Scheduler::Next() {
  auto next = entries_.end();
  for (auto entry = entries_.begin(); entry != entries_.end(); ++entry) {
    if (entry->stage != Stage::kUntried && entry->stage != Stage::kWaiting) continue;
    if (HasFreeSlot()) return entry;
    if (entry->stage == Stage::kUntried && on_trial_ < limits_.trials) next = entry;
  }
  return next;
}

std::condition_variable* Scheduler::WhomToWake() {
  if (Next() == entries_.end()) return nullptr;
  return idle_workers_ > 0 ? &work_arrived_ : &supervisor_needed_;
}

void Scheduler::WakeWorker() {
  if (std::condition_variable* const wanted = WhomToWake()) wanted->notify_one();
}

// Only the supervisor starts workers, because a new thread inherits its starter's priority.
void Scheduler::StartWorker() {
  try {
    // Detached, since a thread of low priority may be slow to end.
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
  WakeWorker();
  if (--workers_ == 0) workers_gone_.notify_all();
}

// False if the thread was demoted, and must retire: only a privileged one gets its priority back.
bool Scheduler::DoNext(std::unique_lock<std::mutex>& lock) {
  const auto entry = Next();
  const bool trial = !HasFreeSlot();
  ++(trial ? on_trial_ : running_);
  entry->stage = trial ? Stage::kOnTrial : Stage::kRunning;
  entry->thread = gettid();
  entry->start = Clock::now();
  if (entry->background && !trial) Demote(*entry);
  WakeWorker();
  lock.unlock();

  EntrySlot slot(*this, *entry);
  trial ? entry->task->Try(slot, kSmall) : entry->task->Run(slot);
  if (Clock::now() - entry->start > kSmall) malloc_trim(0);

  lock.lock();
  if (trial) --on_trial_;
  if (entry->stage == Stage::kRunning) FreeSlot();
  const bool demoted = entry->demoted;
  entry->stage = Stage::kWaiting;
  if (entry->task->ended()) entries_.erase(entry);
  return !demoted;
}

void Scheduler::Supervise() {
  std::unique_lock lock(mutex_);
  for (auto next_tick = Clock::now() + kTick; !stopping_;) {
    if (idle_workers_ == 0 && Next() != entries_.end()) StartWorker();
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
