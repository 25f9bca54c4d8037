#pragma once

#include <cstdint>

#include "core/base/budget.h"

namespace zermelo {

// Counts the work of a method that may have to give way to another. Not thread-safe.
class WorkLimit {
 public:
  // What is thrown past the limit. The work that catches it may go on later.
  struct Reached {};

  // Allows at most this much more work, for as long as it lasts.
  class Scope {
   public:
    Scope(WorkLimit& limit, uint64_t more) : limit_(limit), end_before_(limit.end_) {
      if (more < limit.left()) limit.end_ = limit.spent_ + more;
    }
    ~Scope() { limit_.end_ = end_before_; }
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;

   private:
    WorkLimit& limit_;
    uint64_t end_before_;
  };

  explicit WorkLimit(Budget& budget) : budget_(budget) {}

  // A unit is a step of some tens of nanoseconds. It polls the budget too.
  void Spend(uint64_t work = 1) {
    budget_.Poll();
    spent_ += work;
    if (spent_ > end_) throw Reached();
  }

  uint64_t left() const { return end_ > spent_ ? end_ - spent_ : 0; }
  Budget& budget() const { return budget_; }

 private:
  Budget& budget_;
  uint64_t spent_ = 0;
  uint64_t end_ = UINT64_MAX;
};

}  // namespace zermelo
