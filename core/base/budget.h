#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <stop_token>
#include <string_view>

#include <string>
#include "core/base/alarm.h"
#include "core/base/memory_pool.h"
#include "core/base/progress.h"

namespace zermelo {

class PrimeTable;
class TableStore;

// Where questions keep what does not fit in memory.
struct Disk {
  // Scratch files go in the first if it can be written at the time, and otherwise in the second.
  std::string directory;
  std::string fallback;
  MemoryPool bytes{std::numeric_limits<size_t>::max()};  // Of all the questions together.
};

// What one question may spend, and where it reports. Whatever is pointed to must outlive the
// Budget.
struct Allowance {
  std::optional<std::chrono::nanoseconds> time;  // Counted from when the Budget is made.
  size_t memory_bytes = std::numeric_limits<size_t>::max();
  int threads = 1;
  std::stop_token cancel;
  MemoryPool* shared_memory = nullptr;  // Also charged, if set.
  Progress* progress = nullptr;
  Disk* disk = nullptr;  // Without one, all must fit in memory.
  size_t disk_bytes = std::numeric_limits<size_t>::max();
  TableStore* tables = nullptr;
};

// What a part of a question may spend, within what the whole has. It stops with its parent only if
// told to, since a parent whose clock is restarted has been stopped before.
struct ChildAllowance {
  std::optional<std::chrono::nanoseconds> time;
  std::optional<size_t> memory_bytes;  // If it is less than the parent's limit.
  std::optional<int> threads;          // If not the parent's.
  std::stop_token cancel;              // Give Budget::stopped() for it to stop with its parent.
  Progress* progress = nullptr;        // If not the parent's.
  MemoryPool* memory = nullptr;        // If not the parent's, one that is charged to it.
};

// The meter of one question. Every loop polls it and every large allocation is charged to it first;
// it throws Error when something has run out. Thread-safe.
class Budget {
 public:
  explicit Budget(const Allowance& allowance = {});
  // Its memory is charged to `parent` too, which must outlive it, and hears of its probable primes.
  Budget(Budget& parent, const ChildAllowance& child);
  ~Budget();
  Budget(const Budget&) = delete;
  Budget& operator=(const Budget&) = delete;

  // Throws if the question was cancelled or its time is up. Costs one load.
  void Poll() const {
    if (question_->state_.load(std::memory_order_relaxed) != State::kRunning) [[unlikely]] {
      question_->ThrowStopped();
    }
  }

  // Throws if the bytes do not fit. Prefer Array, ChargedVector or MemoryCharge, which also release
  // them.
  void Charge(size_t bytes);
  void Release(size_t bytes);
  // Refuses early, with the figure, if `what` will need more than is left. Charges nothing.
  void Require(double bytes, std::string_view what) const;
  size_t memory_left() const { return memory_.room(); }
  size_t memory_used() const { return memory_.used(); }
  MemoryPool& memory() { return memory_; }

  // The same for the disk, of which there must be one. WorkFile calls them.
  void ChargeDisk(size_t bytes);
  void ReleaseDisk(size_t bytes);
  size_t disk_left() const;

  // Either may be null.
  const Disk* disk() const { return question_->allowance_.disk; }
  TableStore* tables() const { return question_->allowance_.tables; }

  int threads() const { return question_->allowance_.threads; }
  Progress& progress() const { return *question_->allowance_.progress; }

  // Records that the answer may rest on a number that passed a primality test without a proof.
  void NoteProbablePrime();
  bool probable_primes() const { return probable_primes_.load(std::memory_order_relaxed); }

  // For work that outlasts a question, or is one piece of it. None of these is thread-safe.

  // Keeps its own memory, but takes the limit on it, and everything else, from `question`, until it
  // is given another or null.
  void AttachTo(Budget* question);
  // Gives it the whole of its time again.
  void RestartClock();
  // Gives it this much time from now, or no limit.
  void RestartClock(std::optional<std::chrono::nanoseconds> time);
  // Is stopped when this budget is cancelled, or first runs out of time.
  std::stop_token stopped() const { return stopped_.get_token(); }

 private:
  friend class PrimeTable;

  enum class State { kRunning, kCancelled, kOutOfTime };

  void Stop(State why);
  [[noreturn]] void ThrowStopped() const;
  // The budget of the whole question.
  Budget& root() const {
    return question_->parent_ != nullptr ? question_->parent_->root() : *question_;
  }

  Budget* parent_ = nullptr;
  Budget* question_ = this;
  std::stop_source stopped_;
  std::atomic<State> state_ = State::kRunning;
  std::atomic<bool> probable_primes_ = false;
  std::weak_ptr<PrimeTable> prime_table_;  // Where its children find it.
  Allowance allowance_;
  Progress unwatched_;  // Stands in when the allowance names no Progress.
  MemoryPool memory_;
  MemoryPool disk_bytes_;
  std::optional<Alarm> deadline_;
  std::optional<std::stop_callback<std::function<void()>>> on_cancel_;
};

// Memory that is charged by hand, such as that of strings and big integers, until this is
// destroyed.
class MemoryCharge {
 public:
  explicit MemoryCharge(Budget& budget) : budget_(&budget) {}
  ~MemoryCharge() { Clear(); }
  MemoryCharge(const MemoryCharge&) = delete;
  MemoryCharge& operator=(const MemoryCharge&) = delete;

  // Charges in steps of a few kilobytes, so that it may be called for every small item.
  void Add(size_t bytes) {
    used_ += bytes;
    if (used_ > charged_) ChargeMore();
  }
  void Remove(size_t bytes) { used_ -= bytes; }
  void Clear();

 private:
  void ChargeMore();

  Budget* budget_;
  size_t used_ = 0;
  size_t charged_ = 0;
};

}  // namespace zermelo
