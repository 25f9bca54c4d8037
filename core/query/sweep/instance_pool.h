#pragma once

#include <atomic>
#include <condition_variable>
#include <list>
#include <memory>
#include <mutex>
#include <optional>

#include "core/query/solver_cache.h"

namespace zermelo {

// The instances of one sweep. Each set of parameters has one, which workers take in turn, so that
// nothing is solved twice. Thread-safe.
class InstancePool {
 public:
  // The sole use of an instance.
  class Handle {
   public:
    // Waits until the instance is free. With `alone`, it starts a new one once every other handle
    // has been left, so that it has all the memory. Throws as Definition::Bind does.
    Handle(InstancePool& instances, NamedData parameters, bool alone, Budget& worker);

    GameInstance& instance() const { return handle_->instance(); }
    // The instance will not be kept.
    void Discard() { handle_->Discard(); }

   private:
    struct Reservation {
      Reservation(InstancePool& issuer, NamedData parameters, bool is_alone, Budget& worker);
      ~Reservation();

      InstancePool& instances;
      bool alone;
      std::list<NamedData>::iterator key;
    };

    Reservation reservation_;
    std::optional<SolverCache::Handle> handle_;
  };

  // Instances are kept in `cache`. Nobody waits once `sweep` has stopped.
  InstancePool(std::shared_ptr<const Definition> definition, SolverCache& cache, Budget& sweep);

  // The whole sweep's, which has no limit on the time of a cell.
  Budget& budget() const { return sweep_; }

  // Whether a worker is waiting to be alone, so that others should leave their instances soon.
  bool is_wanted() const { return wanting_.load(std::memory_order_relaxed) > 0; }

 private:
  std::shared_ptr<const Definition> definition_;
  Budget& sweep_;
  SolverCache& cache_;
  std::mutex mutex_;
  std::condition_variable_any left_;
  std::list<NamedData> taken_;
  std::atomic<int> wanting_ = 0;  // Workers that are alone, or waiting to be.
};

}  // namespace zermelo
