#include "server/scheduling/task.h"

#include <utility>

#include "server/failure.h"

namespace zermelo::server {
namespace {

constexpr size_t kMostTickets = 1024;

}  // namespace

Task::Task(std::function<std::any(const Attempt&)> work, Allowance allowance)
    : work_(std::move(work)), allowance_(std::move(allowance)) {
  allowance_.cancel = stop_.get_token();
  allowance_.progress = &progress_;
}

bool Task::Join(const std::shared_ptr<Ticket>& ticket) {
  const std::scoped_lock lock(mutex_);
  if (ended_ || tickets_.size() >= kMostTickets) return false;
  ticket->CountFrom(progress_.positions());
  ticket->SetOnAbort([weak = weak_from_this()] {
    if (const auto task = weak.lock()) task->DropEndedTickets();
  });
  tickets_.push_back(ticket);
  return true;
}

void Task::Run(Place& place) {
  if (ended()) return;
  wait_ = v1::WAIT_UNSPECIFIED;
  End(Work(allowance_, place, false));
}

void Task::Try(Place& place, std::chrono::nanoseconds time) {
  if (ended()) return;
  Allowance brief = allowance_;
  brief.time = time;
  brief.threads = 1;
  brief.progress = nullptr;  // To its callers it is still queued.
  Ending ending = Work(brief, place, true);
  // There may be more memory by the time that its turn comes.
  const bool ran_out = ending.failure && (ending.failure->reason == v1::ERROR_REASON_OUT_OF_TIME ||
                                          ending.failure->reason == v1::ERROR_REASON_OUT_OF_MEMORY);
  if (!ran_out) End(std::move(ending));
}

void Task::Tick(Ticket::Clock::time_point now) {
  std::unique_lock lock(mutex_);
  const auto tickets = tickets_;
  lock.unlock();
  for (const auto& ticket : tickets) ticket->Tick(now, progress_, wait_);
}

void Task::Abort(const wire::Failure& why) {
  End({why});
  stop_.request_stop();
}

Ending Task::Work(const Allowance& allowance, Place& place, bool trial) {
  try {
    Budget budget(allowance);
    return {.answer = work_({budget, stop_.get_token(), place, trial})};
  } catch (...) {
    return {FailureOfCurrentException()};
  }
}

void Task::End(Ending ending) {
  std::unique_lock lock(mutex_);
  ended_ = true;
  const auto tickets = std::exchange(tickets_, {});
  lock.unlock();
  if (tickets.empty()) return;
  for (size_t i = 1; i < tickets.size(); ++i) tickets[i]->End(ending);
  tickets[0]->End(std::move(ending));
}

void Task::DropEndedTickets() {
  {
    const std::scoped_lock lock(mutex_);
    std::erase_if(tickets_, std::mem_fn(&Ticket::ended));
    if (!tickets_.empty()) return;
    ended_ = true;
  }
  stop_.request_stop();
}

}  // namespace zermelo::server
