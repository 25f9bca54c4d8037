#include "server/scheduling/task.h"

#include <fmt/core.h>

#include <new>
#include <utility>

#include "core/base/error.h"
#include "server/answers/convert.h"

namespace zermelo::server {
namespace {

constexpr std::chrono::milliseconds kFirstReport{40};
constexpr std::chrono::milliseconds kBetweenReports{190};

double Seconds(Task::Clock::duration duration) {
  return std::chrono::duration<double>(duration).count();
}

v1::ErrorReason ReasonOf(const Error& error) {
  switch (error.reason()) {
    case Reason::kUnknownGame:
      return v1::ERROR_REASON_UNKNOWN_GAME;
    case Reason::kBadSetting:
      return v1::ERROR_REASON_BAD_SETTING;
    case Reason::kBadMove:
      return v1::ERROR_REASON_BAD_MOVE;
    case Reason::kBadRules:
      return v1::ERROR_REASON_BAD_RULES;
    case Reason::kBadRequest:
      return v1::ERROR_REASON_BAD_REQUEST;
    case Reason::kLimitPassed:
      return v1::ERROR_REASON_LIMIT_PASSED;
    case Reason::kOutOfTime:
      return v1::ERROR_REASON_OUT_OF_TIME;
    case Reason::kOutOfMemory:
      return v1::ERROR_REASON_OUT_OF_MEMORY;
    case Reason::kCancelled:
      return v1::ERROR_REASON_CANCELLED;
  }
  return v1::ERROR_REASON_INTERNAL;
}

wire::Failure FailureOfCurrentException() {
  try {
    throw;
  } catch (const Error& error) {
    return {ReasonOf(error), error.what()};
  } catch (const std::bad_alloc&) {
    return {v1::ERROR_REASON_OUT_OF_MEMORY,
            "the server's machine ran out of memory, so the answer is unknown"};
  } catch (const std::exception& error) {
    return {v1::ERROR_REASON_INTERNAL, fmt::format("a fault in the server: {}", error.what())};
  } catch (...) {
    return {v1::ERROR_REASON_INTERNAL, "a fault in the server"};
  }
}

}  // namespace

Task::Task(Assignment assignment, Allowance allowance)
    : allowance_(std::move(allowance)),
      assignment_(std::move(assignment)),
      next_report_(admitted_ + kFirstReport) {
  allowance_.cancel = stop_.get_token();
  allowance_.progress = &progress_;
  progress_.SetPhase("queued");
}

void Task::Run() {
  const auto work = std::exchange(assignment_.work, nullptr);
  if (ended()) return;
  progress_.SetPhase("starting");
  std::optional<wire::Failure> failure;
  try {
    Budget budget(allowance_);
    work(budget, stop_.get_token());
  } catch (...) {
    failure = FailureOfCurrentException();
  }
  End(failure);
}

void Task::Tick(Clock::time_point now) {
  if (allowance_.time && now - admitted_ >= *allowance_.time) {
    Abort({v1::ERROR_REASON_OUT_OF_TIME,
           fmt::format("the time limit of {:g} s ran out, so the answer is unknown",
                       Seconds(*allowance_.time))});
    return;
  }
  const std::scoped_lock lock(mutex_);
  if (assignment_.on_progress && now >= next_report_) ReportProgress(now);
}

void Task::Abort(const wire::Failure& why) {
  End(why);  // First, or the work might report its own cancellation instead.
  stop_.request_stop();
}

void Task::End(const std::optional<wire::Failure>& failure) {
  if (ended_.exchange(true)) return;
  const std::scoped_lock lock(mutex_);
  assignment_.on_progress = nullptr;
  std::exchange(assignment_.on_end, nullptr)(failure);
}

void Task::ReportProgress(Clock::time_point now) {
  v1::Progress report = ToProto(progress_.Read());
  // Engines count in batches, so the rate since the last report alone would jump about.
  const double latest =
      static_cast<double>(report.positions() - reported_positions_) / Seconds(now - reported_);
  rate_ = reported_positions_ == 0 ? latest : (3 * rate_ + latest) / 4;
  report.set_positions_per_second(rate_);
  report.set_seconds(Seconds(now - admitted_));
  reported_positions_ = report.positions();
  reported_ = now;
  next_report_ = now + kBetweenReports;
  assignment_.on_progress(std::move(report));
}

}  // namespace zermelo::server
