#include "core/base/budget.h"

#include <fmt/core.h>

#include <algorithm>
#include "core/base/error.h"
#include "core/base/text.h"

namespace zermelo {

Budget::Budget(const Allowance& allowance)
    : allowance_(allowance),
      memory_(allowance.memory_bytes, allowance.shared_memory),
      disk_bytes_(allowance.disk_bytes,
                  allowance.disk != nullptr ? &allowance.disk->bytes : nullptr) {
  if (allowance_.progress == nullptr) allowance_.progress = &unwatched_;
  RestartClock();
  on_cancel_.emplace(allowance_.cancel, [this] { Stop(State::kCancelled); });
}

Budget::Budget(Budget& parent, const ChildAllowance& child)
    : Budget({.time = child.time,
              .memory_bytes = child.memory_bytes.value_or(parent.memory_.limit()),
              .threads = child.threads.value_or(parent.threads()),
              .cancel = child.cancel,
              .shared_memory = child.memory != nullptr ? child.memory : &parent.memory_,
              .progress = child.progress != nullptr ? child.progress : &parent.progress(),
              .disk = parent.question_->allowance_.disk,
              .tables = parent.tables()}) {
  parent_ = &parent;
}

Budget::~Budget() { progress().AddMemory(-static_cast<int64_t>(memory_.used())); }

void Budget::Charge(size_t bytes) {
  if (const MemoryPool* full = memory_.TakeOrBlame(bytes)) {
    if (full != &memory_ && full->is_servers()) throw Error::OthersHoldMemory();
    throw Error(Reason::kOutOfMemory,
                fmt::format("the memory budget of {} ran out, so the answer is unknown",
                            FormatBytes(static_cast<double>(full->limit()))));
  }
  progress().AddMemory(static_cast<int64_t>(bytes));
}

void Budget::Release(size_t bytes) {
  memory_.Give(bytes);
  progress().AddMemory(-static_cast<int64_t>(bytes));
}

void Budget::Require(double bytes, std::string_view what) const {
  if (bytes <= static_cast<double>(memory_.room())) return;
  throw Error(Reason::kOutOfMemory,
              fmt::format("{} needs about {} of memory, but the budget is {}", what,
                          FormatBytes(bytes + static_cast<double>(memory_.used())),
                          FormatBytes(static_cast<double>(memory_.limit()))));
}

void Budget::ChargeDisk(size_t bytes) {
  if (const MemoryPool* full = root().disk_bytes_.TakeOrBlame(bytes)) {
    throw Error(Reason::kOutOfDisk,
                fmt::format("{} disk budget of {} (--disk) ran out, so the answer is unknown",
                            full == &disk()->bytes ? "the server's" : "the",
                            FormatBytes(static_cast<double>(full->limit()))));
  }
  progress().AddDisk(static_cast<int64_t>(bytes));
}

void Budget::ReleaseDisk(size_t bytes) {
  root().disk_bytes_.Give(bytes);
  progress().AddDisk(-static_cast<int64_t>(bytes));
}

size_t Budget::disk_left() const {
  return std::min(root().disk_bytes_.room(), disk()->bytes.room());
}

void Budget::NoteProbablePrime() {
  if (probable_primes() && question_->probable_primes()) return;  // Every poll reads this memory.
  probable_primes_.store(true, std::memory_order_relaxed);
  if (question_ != this) question_->NoteProbablePrime();
  if (parent_ != nullptr) parent_->NoteProbablePrime();
}

void Budget::AttachTo(Budget* question) {
  const auto held = static_cast<int64_t>(memory_.used());
  progress().AddMemory(-held);
  question_ = question != nullptr ? question : this;
  progress().AddMemory(held);
  if (question == nullptr) return;
  memory_.SetLimit(question->memory_.limit());
  if (probable_primes()) NoteProbablePrime();
}

void Budget::RestartClock() {
  if (allowance_.time) RestartClock(allowance_.time);
}

void Budget::RestartClock(std::optional<std::chrono::nanoseconds> time) {
  deadline_.reset();
  if (time != allowance_.time) allowance_.time = time;
  state_ = State::kRunning;
  if (allowance_.cancel.stop_requested()) state_ = State::kCancelled;
  if (time) deadline_.emplace(Alarm::Clock::now() + *time, [this] { Stop(State::kOutOfTime); });
}

void Budget::Stop(State why) {
  State running = State::kRunning;
  state_.compare_exchange_strong(running, why);
  stopped_.request_stop();
}

void Budget::ThrowStopped() const {
  if (state_.load() == State::kCancelled) throw Error(Reason::kCancelled, "cancelled");
  throw Error(Reason::kOutOfTime,
              fmt::format("the time limit of {:g} s ran out, so the answer is unknown",
                          std::chrono::duration<double>(*allowance_.time).count()));
}

void MemoryCharge::Clear() {
  if (charged_ > 0) budget_->Release(charged_);
  used_ = charged_ = 0;
}

void MemoryCharge::ChargeMore() {
  constexpr size_t kStep = 4096;
  const size_t more = used_ - charged_ + kStep;
  budget_->Charge(more);
  charged_ += more;
}

}  // namespace zermelo
