#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "core/engines/plan/options.h"
#include "core/engines/widening/point_collector.h"
#include "core/engines/widening/widening_search.h"

namespace zermelo {

// Decides how much work a WideningSearch gets beside the other engines, and when it takes over from
// them. As a Solver, it is that search. Not thread-safe.
class WideningPlan final : public Solver {
 public:
  // All must outlive it.
  WideningPlan(const Game& game, Goal goal, const PlanOptions& options, Budget& budget);

  Value Solve(PositionView position) override;
  size_t BestMove(PositionView position) override;
  void Watch(PositionView position, ProofListener* listener) override;

  // Whether the position is for this to solve. If not, another engine must report its work on it
  // to AddVisits.
  bool Claims(PositionView position);
  // Returns true if that engine should stop, as this has the answer.
  bool AddVisits(PositionView root, const Visits& visits);

  // A position can come back. In a scored game, this then claims every position.
  void NoteCycle();
  // Whether this should try a question at which the other engine has failed so.
  bool TakesOverAfter(const Error& error);

  // For a caller with work of its own for it. What that decides is claimed.
  WideningSearch& Borrow();

  // Whether it has given an answer, where the others might have gone on for ever.
  bool has_been_needed() const {
    return is_alone_ || (has_answered_ && is_long_ && game_.traits().position_words == 0);
  }
  bool knows_of_cycle() const { return knows_of_cycle_; }

 private:
  WideningSearch& search();
  uint64_t Share() const;
  uint64_t ShareForWidth() const;
  void WorkBeside(PositionView root);
  void Drop();

  const Game& game_;
  bool is_scored_;
  Goal goal_;
  const PlanOptions& options_;
  Budget& budget_;
  std::unique_ptr<WideningSearch> search_;
  std::optional<PointCollector> collector_;
  uint64_t work_at_collector_ = 0;
  Position watched_;
  ProofListener* listener_ = nullptr;

  // Of the game.
  bool is_alone_;
  bool has_answered_ = false;
  bool is_borrowed_ = false;
  bool knows_of_cycle_ = false;
  bool is_long_ = false;  // It repeats, or a line or a position has grown long.
  std::optional<bool> seems_endless_;
  uint64_t all_visits_ = 0;
  size_t most_words_ = 0;
  uint64_t work_for_growth_ = 0;

  // Of the position at hand.
  uint64_t visits_ = 0;
  size_t depth_ = 0;
  uint64_t spent_ = 0;
  uint64_t round_work_ = 0;  // Of the next round.
  bool has_stopped_ = false;
};

}  // namespace zermelo
