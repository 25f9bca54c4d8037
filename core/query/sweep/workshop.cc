#include "core/query/sweep/workshop.h"

#include <algorithm>
#include <utility>

namespace zermelo {

Workshop::Workshop(std::shared_ptr<const Definition> definition, Shelf& shelf, Budget& sweep)
    : definition_(std::move(definition)), sweep_(sweep), shelf_(shelf) {}

Workshop::Place::Place(Workshop& workshop, NamedData parameters, bool alone, Budget& worker)
    : ticket_(workshop, parameters, alone, worker) {
  if (alone) workshop.shelf_.Clear();
  loan_.emplace(&workshop.shelf_, Shelf::Key{workshop.definition_, std::move(parameters)}, worker);
}

Workshop::Place::Ticket::Ticket(Workshop& issuer, NamedData parameters, bool is_alone,
                                Budget& worker)
    : workshop(issuer), alone(is_alone) {
  std::unique_lock lock(workshop.mutex_);
  if (alone) ++workshop.wanting_;
  const auto is_free = [&] {
    return alone ? workshop.taken_.empty()
                 : !workshop.is_wanted() && std::ranges::count(workshop.taken_, parameters) == 0;
  };
  if (!is_free()) {
    workshop.left_.wait(lock, workshop.sweep_.stopped(), is_free);
    workshop.sweep_.Poll();
    worker.RestartClock();  // The wait is not the cell's time.
  }
  key = workshop.taken_.insert(workshop.taken_.end(), std::move(parameters));
}

Workshop::Place::Ticket::~Ticket() {
  const std::scoped_lock lock(workshop.mutex_);
  workshop.taken_.erase(key);
  if (alone) --workshop.wanting_;
  workshop.left_.notify_all();
}

}  // namespace zermelo
