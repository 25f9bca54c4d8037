#include "server/scheduling/task_handle.h"

#include <fmt/core.h>

#include <utility>

#include "server/answers/convert.h"
#include "server/answers/failure.h"

namespace zermelo::server {
namespace {

constexpr std::chrono::milliseconds kFirstReport{40};
constexpr std::chrono::milliseconds kBetweenReports{190};

double Seconds(TaskHandle::Clock::duration duration) {
  return std::chrono::duration<double>(duration).count();
}

}  // namespace

// A question that is with the workers has more exact words of its own.
void ShowWait(v1::Wait wait, v1::Progress& report) {
  report.set_wait(wait);
  if (wait == v1::WAIT_PLACE) report.set_phase("queued");
  if (wait == v1::WAIT_READER) report.set_phase("waiting for the reader");
  if (wait == v1::WAIT_DISK) report.set_phase("waiting for the disk");
}

TaskHandle::TaskHandle(TaskSpec& spec)
    : is_job_(spec.admitted),
      queue_time_is_free_(spec.admitted),
      on_progress_(std::move(spec.on_progress)),
      on_end_(std::move(spec.on_end)),
      next_report_(admitted_ + kFirstReport) {
  if (spec.budget.has_time_limit()) time_limit_ = FromProto(spec.budget.time_limit());
}

void TaskHandle::Abort(const wire::Failure& why) {
  End({why});  // First, or the work might report its own cancellation instead.
  if (on_abort_) on_abort_();
}

void TaskHandle::End(TaskResult result) {
  if (ended_.exchange(true)) return;
  const std::scoped_lock lock(mutex_);
  on_progress_ = nullptr;
  std::exchange(on_end_, nullptr)(std::move(result));
}

std::optional<TaskHandle::Clock::time_point> TaskHandle::deadline() const {
  if (!time_limit_) return std::nullopt;
  return (is_job_ ? Clock::now() : admitted_) + *time_limit_;
}

void TaskHandle::Offer(std::any answer) {
  const std::scoped_lock lock(mutex_);
  offered_ = std::move(answer);
}

void TaskHandle::EndOnTime(const Progress& progress) {
  std::unique_lock lock(mutex_);
  std::any offered = std::move(offered_);
  lock.unlock();
  if (offered.has_value()) End({.answer = std::move(offered)});
  Abort(WithKnown({v1::ERROR_REASON_OUT_OF_TIME,
                   fmt::format("the time limit of {:g} s ran out, so the answer is unknown",
                               Seconds(*time_limit_))},
                  progress));
}

void TaskHandle::Tick(Clock::time_point now, const Progress& progress, v1::Wait wait) {
  if (ended()) return;
  queue_time_is_free_ = queue_time_is_free_ && wait == v1::WAIT_PLACE;
  if (queue_time_is_free_) timed_from_ = now;
  if (time_limit_ && now - timed_from_ >= *time_limit_) {
    EndOnTime(progress);
    return;
  }
  const std::scoped_lock lock(mutex_);
  if (on_progress_ && now >= next_report_) Report(now, progress, wait);
}

void TaskHandle::Report(Clock::time_point now, const Progress& progress, v1::Wait wait) {
  v1::Progress report = ToProto(progress.Read());
  ShowWait(wait, report);
  // Engines count in batches, so the rate since the last report alone would jump about.
  const double latest =
      static_cast<double>(report.positions() - reported_positions_) / Seconds(now - reported_);
  rate_ = rate_ == 0 ? latest : (3 * rate_ + latest) / 4;
  report.set_positions_per_second(rate_);
  report.set_seconds(Seconds(now - admitted_));
  reported_positions_ = report.positions();
  reported_ = now;
  next_report_ = now + kBetweenReports;
  on_progress_(std::move(report));
}

}  // namespace zermelo::server
