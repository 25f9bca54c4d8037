#include "server/scheduling/task.h"

#include <utility>

#include "server/answers/failure.h"

namespace zermelo::server {
namespace {

constexpr size_t kMostHandles = 1024;

}  // namespace

Task::Task(std::function<std::any(const Attempt&)> work, Allowance allowance)
    : work_(std::move(work)), allowance_(std::move(allowance)) {
  allowance_.cancel = stop_.get_token();
  allowance_.progress = &progress_;
}

bool Task::Join(const std::shared_ptr<TaskHandle>& handle) {
  const std::scoped_lock lock(mutex_);
  if (ended_ || handles_.size() >= kMostHandles) return false;
  handle->CountFrom(progress_.positions());
  handle->SetOnAbort([weak = weak_from_this()] {
    if (const auto task = weak.lock()) task->DropEndedHandles();
  });
  handles_.push_back(handle);
  return true;
}

void Task::Run(RunSlot& slot) {
  if (ended()) return;
  wait_ = v1::WAIT_UNSPECIFIED;
  End(Work(allowance_, slot, false));
}

void Task::Try(RunSlot& slot, std::chrono::nanoseconds time) {
  if (ended()) return;
  Allowance brief = allowance_;
  brief.time = time;
  brief.threads = 1;
  Progress unseen;  // To its callers it is still queued.
  brief.progress = &unseen;
  TaskResult result = Work(brief, slot, true);
  // There may be more memory by the time that its turn comes.
  const bool ran_out = result.failure && (result.failure->reason == v1::ERROR_REASON_OUT_OF_TIME ||
                                          result.failure->reason == v1::ERROR_REASON_OUT_OF_MEMORY);
  if (!ran_out) End(std::move(result));
}

void Task::Tick(TaskHandle::Clock::time_point now) {
  std::unique_lock lock(mutex_);
  const auto handles = handles_;
  lock.unlock();
  for (const auto& handle : handles) handle->Tick(now, progress_, wait_);
}

void Task::Abort(const wire::Failure& why) {
  End({why});
  stop_.request_stop();
}

TaskResult Task::Work(const Allowance& allowance, RunSlot& slot, bool trial) {
  std::unique_lock lock(mutex_);
  const std::shared_ptr<TaskHandle> first = handles_.empty() ? nullptr : handles_[0];
  lock.unlock();
  if (first == nullptr) return {wire::Failure{v1::ERROR_REASON_CANCELLED, "cancelled"}};
  try {
    Budget budget(allowance);
    return {.answer = work_({budget, stop_.get_token(), slot, trial, first->deadline(),
                             std::bind_front(&TaskHandle::Offer, first)})};
  } catch (...) {
    return {WithKnown(FailureOfCurrentException(), *allowance.progress)};
  }
}

void Task::End(TaskResult result) {
  std::unique_lock lock(mutex_);
  ended_ = true;
  const auto handles = std::exchange(handles_, {});
  lock.unlock();
  if (handles.empty()) return;
  for (size_t i = 1; i < handles.size(); ++i) handles[i]->End(result);
  handles[0]->End(std::move(result));
}

void Task::DropEndedHandles() {
  {
    const std::scoped_lock lock(mutex_);
    std::erase_if(handles_, std::mem_fn(&TaskHandle::ended));
    if (!handles_.empty()) return;
    ended_ = true;
  }
  stop_.request_stop();
}

}  // namespace zermelo::server
