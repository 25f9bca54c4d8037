#pragma once

#include <atomic>
#include <condition_variable>
#include <list>
#include <memory>
#include <mutex>
#include <optional>

#include "core/query/shelf.h"

namespace zermelo {

// The workbenches of one sweep. Each set of parameters has one, which workers take in turn, so that
// nothing is solved twice. Thread-safe.
class Workshop {
 public:
  // The sole use of a workbench.
  class Place {
   public:
    // Waits until the workbench is free. With `alone`, it starts a new one once every other place
    // has been left, so that it has all the memory. Throws as Definition::Bind does.
    Place(Workshop& workshop, NamedData parameters, bool alone, Budget& worker);

    Workbench& bench() const { return loan_->bench(); }
    // The workbench will not be kept.
    void Discard() { loan_->Discard(); }

   private:
    struct Ticket {
      Ticket(Workshop& issuer, NamedData parameters, bool is_alone, Budget& worker);
      ~Ticket();

      Workshop& workshop;
      bool alone;
      std::list<NamedData>::iterator key;
    };

    Ticket ticket_;
    std::optional<Shelf::Loan> loan_;
  };

  // Workbenches are kept on `shelf`. Nobody waits once `sweep` has stopped.
  Workshop(std::shared_ptr<const Definition> definition, Shelf& shelf, Budget& sweep);

  // The whole sweep's, which has no limit on the time of a cell.
  Budget& budget() const { return sweep_; }

  // Whether a worker is waiting to be alone, so that others should leave their places soon.
  bool is_wanted() const { return wanting_.load(std::memory_order_relaxed) > 0; }

 private:
  std::shared_ptr<const Definition> definition_;
  Budget& sweep_;
  Shelf& shelf_;
  std::mutex mutex_;
  std::condition_variable_any left_;
  std::list<NamedData> taken_;
  std::atomic<int> wanting_ = 0;  // Workers that are alone, or waiting to be.
};

}  // namespace zermelo
