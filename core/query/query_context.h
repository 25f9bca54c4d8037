#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "core/base/budget.h"
#include "core/query/game_instance.h"
#include "core/query/setup.h"
#include "core/query/solver_cache.h"
#include "core/query/symmetry/status.h"
#include "core/query/verdict.h"
#include "core/query/walk.h"

namespace zermelo {

// Throws Error for a bad game or parameter, whatever the position.
void CheckGame(const Setup& setup, Budget& budget, SolverCache& cache);

// A position set up for questions, with the solver that answers them. Not thread-safe.
class QueryContext {
 public:
  // Throws Error for a bad game, setting or move. `budget` must outlive this.
  // With a `cache`, it takes up what earlier questions of the game learnt, and leaves its own
  // there.
  QueryContext(const Setup& setup, Budget& budget, SolverCache* cache = nullptr);
  // For a game of the caller's own, in place of `setup.game`.
  QueryContext(std::shared_ptr<const Definition> definition, const Setup& setup, Budget& budget,
               SolverCache* cache = nullptr);

  Subject subject();

  // The rest is for the queries.

  // Gives what `answer` does, with the rules' `canonical` checked before, during and after it. If
  // that fails, `answer` is called again, on a new Walk and without `canonical`.
  template <typename Answer>
  auto Checked(Answer answer) {
    std::optional<decltype(answer())> found;
    RunChecked([&] { found = answer(); });
    return *std::move(found);
  }
  // Of the last answer.
  SymmetryStatus symmetry() const;

  GameInstance& instance() { return *instance_; }
  Budget& budget() { return instance_->budget(); }
  Goal goal() const { return goal_; }

  // The game from its start, taken back to the position asked about.
  Walk& Rewind();

 private:
  void RunChecked(absl::FunctionRef<void()> answer);
  void SetUpWalk();

  std::unique_ptr<SolverCache::Handle> handle_;
  GameInstance* instance_;
  Goal goal_;
  Position start_;
  std::vector<std::string> after_;
  std::unique_ptr<Walk> walk_;
  bool is_sampled_ = false;
};

}  // namespace zermelo
