#include "server/scheduling/scheduler.h"

#include <malloc.h>
#include <pthread.h>

#include <algorithm>
#include <utility>

#include "server/answers/convert.h"

namespace zermelo::server {
namespace {

constexpr std::chrono::milliseconds kTick{50};
// A task quicker than this cannot have used much memory, and is not worth a trim.
constexpr std::chrono::milliseconds kTrimAfter{50};
constexpr size_t kStackBytes = size_t{32} << 20;

// The default follows `ulimit -s`, and is only 2 MB where that is unlimited. This also covers the
// threads that the engines start.
void UseGenerousStacks() {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  pthread_setattr_default_np(&attributes);
  pthread_attr_destroy(&attributes);
}

// `wanted` is zero if it was not given.
uint64_t Capped(uint64_t wanted, uint64_t cap) { return wanted == 0 ? cap : std::min(wanted, cap); }

wire::Failure Stopping() { return {v1::ERROR_REASON_UNAVAILABLE, "the server is stopping"}; }

}  // namespace

Scheduler::Scheduler(const Limits& limits) : limits_(limits), memory_(limits.memory_bytes) {
  UseGenerousStacks();
  clock_ = std::jthread([this] { KeepTime(); });
}

Scheduler::~Scheduler() { Stop(); }

std::shared_ptr<Task> Scheduler::Submit(Assignment assignment) {
  const Allowance allowance = AllowanceFor(assignment.budget);
  auto task = std::make_shared<Task>(std::move(assignment), allowance);
  if (allowance.time && allowance.time->count() <= 0) {
    task->Abort({v1::ERROR_REASON_BAD_REQUEST, "the time limit must be positive"});
  } else if (const auto refusal = Admit(task)) {
    task->Abort(*refusal);
  }
  return task;
}

void Scheduler::Stop() {
  std::unique_lock lock(mutex_);
  stopping_ = true;
  const auto tasks = AllTasks();
  queued_.clear();
  lock.unlock();
  work_arrived_.notify_all();
  clock_needed_.notify_all();
  for (const auto& task : tasks) task->Abort(Stopping());
}

Allowance Scheduler::AllowanceFor(const v1::Budget& budget) {
  Allowance allowance{.memory_bytes = Capped(budget.memory_bytes(), limits_.memory_bytes),
                      .threads = static_cast<int>(Capped(budget.threads(), limits_.threads)),
                      .shared_memory = &memory_};
  if (budget.has_time_limit()) allowance.time = FromProto(budget.time_limit());
  return allowance;
}

std::optional<wire::Failure> Scheduler::Admit(const std::shared_ptr<Task>& task) {
  const std::scoped_lock lock(mutex_);
  if (stopping_) return Stopping();
  // A task that has ended holds no place, though its worker may not be free just yet.
  std::erase_if(queued_, std::mem_fn(&Task::ended));
  const size_t busy = running_.size() - std::ranges::count_if(running_, &Task::ended);
  if (busy + queued_.size() >= limits_.running + limits_.queued) {
    return wire::Failure{v1::ERROR_REASON_QUEUE_FULL,
                         "the server's queue is full; try again later"};
  }
  queued_.push_back(task);
  if (workers_.size() < std::min(limits_.running, running_.size() + queued_.size())) {
    workers_.emplace_back([this] { Work(); });
  }
  work_arrived_.notify_one();
  if (clock_idle_) clock_needed_.notify_one();
  return std::nullopt;
}

std::vector<std::shared_ptr<Task>> Scheduler::AllTasks() const {
  std::vector<std::shared_ptr<Task>> tasks = running_;
  tasks.insert(tasks.end(), queued_.begin(), queued_.end());
  return tasks;
}

void Scheduler::Work() {
  std::unique_lock lock(mutex_);
  while (true) {
    work_arrived_.wait(lock, [this] { return stopping_ || !queued_.empty(); });
    if (stopping_) return;
    const std::shared_ptr<Task> task = std::move(queued_.front());
    queued_.pop_front();
    running_.push_back(task);
    lock.unlock();

    const auto start = Task::Clock::now();
    task->Run();
    if (Task::Clock::now() - start > kTrimAfter) malloc_trim(0);

    lock.lock();
    std::erase(running_, task);
  }
}

void Scheduler::KeepTime() {
  std::unique_lock lock(mutex_);
  while (true) {
    clock_idle_ = true;
    clock_needed_.wait(lock, [this] { return stopping_ || !queued_.empty() || !running_.empty(); });
    clock_idle_ = false;
    if (clock_needed_.wait_for(lock, kTick, [this] { return stopping_; })) return;
    const auto tasks = AllTasks();
    lock.unlock();
    for (const auto& task : tasks) task->Tick(Task::Clock::now());
    lock.lock();
  }
}

}  // namespace zermelo::server
