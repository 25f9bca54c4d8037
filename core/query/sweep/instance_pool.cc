#include "core/query/sweep/instance_pool.h"

#include <algorithm>
#include <utility>

namespace zermelo {

InstancePool::InstancePool(std::shared_ptr<const Definition> definition, SolverCache& cache,
                           Budget& sweep)
    : definition_(std::move(definition)), sweep_(sweep), cache_(cache) {}

InstancePool::Handle::Handle(InstancePool& instances, NamedData parameters, bool alone,
                             Budget& worker)
    : reservation_(instances, parameters, alone, worker) {
  if (alone) instances.cache_.Clear();
  handle_.emplace(&instances.cache_, SolverCache::Key{instances.definition_, std::move(parameters)},
                  worker);
}

InstancePool::Handle::Reservation::Reservation(InstancePool& issuer, NamedData parameters,
                                               bool is_alone, Budget& worker)
    : instances(issuer), alone(is_alone) {
  std::unique_lock lock(instances.mutex_);
  if (alone) ++instances.wanting_;
  const auto is_free = [&] {
    return alone ? instances.taken_.empty()
                 : !instances.is_wanted() && std::ranges::count(instances.taken_, parameters) == 0;
  };
  if (!is_free()) {
    instances.left_.wait(lock, instances.sweep_.stopped(), is_free);
    instances.sweep_.Poll();
    worker.RestartClock();  // The wait is not the cell's time.
  }
  key = instances.taken_.insert(instances.taken_.end(), std::move(parameters));
}

InstancePool::Handle::Reservation::~Reservation() {
  const std::scoped_lock lock(instances.mutex_);
  instances.taken_.erase(key);
  if (alone) --instances.wanting_;
  instances.left_.notify_all();
}

}  // namespace zermelo
