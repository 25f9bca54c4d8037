#include "core/base/budget.h"

#include <fmt/core.h>

#include "core/base/error.h"
#include "core/base/text.h"

namespace zermelo {

Budget::Budget(const Allowance& allowance)
    : allowance_(allowance), memory_(allowance.memory_bytes, allowance.shared_memory) {
  if (allowance_.progress == nullptr) allowance_.progress = &unwatched_;
  if (allowance_.time) {
    deadline_.emplace(Alarm::Clock::now() + *allowance_.time, [this] { Stop(State::kOutOfTime); });
  }
  on_cancel_.emplace(allowance_.cancel, [this] { Stop(State::kCancelled); });
}

void Budget::Charge(size_t bytes) {
  if (!memory_.TryTake(bytes)) {
    const std::string cause = bytes > memory_.room()
                                  ? fmt::format("the memory budget of {} ran out",
                                                FormatBytes(static_cast<double>(memory_.limit())))
                                  : "other questions hold the rest of the server's memory";
    throw Error(Reason::kOutOfMemory, cause + ", so the answer is unknown");
  }
  progress().SetMemory(memory_.used());
}

void Budget::Release(size_t bytes) {
  memory_.Give(bytes);
  progress().SetMemory(memory_.used());
}

void Budget::Require(double bytes, std::string_view what) const {
  if (bytes <= static_cast<double>(memory_.room())) return;
  throw Error(Reason::kOutOfMemory,
              fmt::format("{} needs about {} of memory, but the budget is {}", what,
                          FormatBytes(bytes + static_cast<double>(memory_.used())),
                          FormatBytes(static_cast<double>(memory_.limit()))));
}

void Budget::Stop(State why) {
  State running = State::kRunning;
  state_.compare_exchange_strong(running, why);
}

void Budget::ThrowStopped() const {
  if (state_.load() == State::kCancelled) throw Error(Reason::kCancelled, "cancelled");
  throw Error(Reason::kOutOfTime,
              fmt::format("the time limit of {:g} s ran out, so the answer is unknown",
                          std::chrono::duration<double>(*allowance_.time).count()));
}

void Lease::Clear() {
  if (charged_ > 0) budget_->Release(charged_);
  used_ = charged_ = 0;
}

void Lease::ChargeMore() {
  constexpr size_t kStep = 4096;
  const size_t more = used_ - charged_ + kStep;
  budget_->Charge(more);
  charged_ += more;
}

}  // namespace zermelo
