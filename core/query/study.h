#pragma once

#include <memory>

#include "core/base/budget.h"
#include "core/query/setup.h"
#include "core/query/shelf.h"
#include "core/query/verdict.h"
#include "core/query/walk.h"
#include "core/query/workbench.h"

namespace zermelo {

// A position set up for questions, with the solver that answers them. Not thread-safe.
class Study {
 public:
  // Throws Error for a bad game, setting or move. `budget` must outlive this.
  // With a `shelf`, it takes up what earlier studies of the game learnt, and leaves its own there.
  Study(const Setup& setup, Budget& budget, Shelf* shelf = nullptr);
  // For a game of the caller's own, in place of `setup.game`.
  Study(std::shared_ptr<const Definition> definition, const Setup& setup, Budget& budget,
        Shelf* shelf = nullptr);

  Subject subject();

  // The rest is for the queries.

  Workbench& bench() { return *bench_; }
  Budget& budget() { return bench_->budget(); }
  Goal goal() const { return goal_; }

  // The game from its start, taken back to the position asked about.
  Walk& Rewind();

 private:
  std::unique_ptr<Shelf::Loan> loan_;
  Workbench* bench_;
  Goal goal_;
  std::unique_ptr<Walk> walk_;
};

}  // namespace zermelo
