#pragma once

#include <memory>
#include <optional>

#include "core/engines/arrays/play_sample.h"
#include "core/engines/fill/filled_values.h"
#include "core/engines/plan/fill_estimate.h"
#include "core/engines/plan/options.h"
#include "core/engines/plan/shared_layouts.h"

namespace zermelo {

// What is known of the questions to come.
struct PlanHints {
  ExpectedStarts starts;  // Of the whole game.
  std::shared_ptr<SharedLayouts> shared_layouts;
  // Each has a time limit of its own, so none may wait for code, or fill what only others need.
  bool are_apart = false;
};

// Decides whether and when one Measure of a game is better found by filling an array than by the
// engine that has been at it, and then keeps that array. Not thread-safe.
class FillPlan {
 public:
  // For a sum, it is about the parts. All must outlive it.
  FillPlan(const Game& game, Measure measure, const PlanOptions& options, const PlanHints& hints,
           Budget& budget);

  // The value, if there is an array and it can tell. If not, the other engine must, and must report
  // its work on `root` to AddWork.
  std::optional<Value> Find(PositionView root);
  // Returns true if that engine should stop, and Find be tried again.
  bool AddWork(PositionView root, double work);
  // The same for a search's positions.
  bool AddVisits(PositionView root, uint64_t visits);

  // The array as Find would have it, or null.
  std::shared_ptr<FilledValues> ValuesFor(PositionView root);
  // PlanHints::starts have changed.
  void Reconsider() { has_seen_starts_ = false; }

 private:
  MoveList StartsWith(PositionView root) const;
  void Consider(PositionView root);
  void TakeSharedLayout(PositionView root);
  void Review(PositionView root);
  void Prepare();
  void Adopt(PositionView root);
  void GiveUp();
  void Revise(PositionView root);
  double MovesEach(PositionView root);

  const Game& rules_;
  bool is_sum_;
  Measure measure_;
  const PlanOptions& options_;
  const PlanHints& hints_;
  Budget& budget_;

  bool has_seen_starts_ = false;
  bool has_seen_shared_layout_ = false;
  std::optional<PlaySample> sample_;
  uint64_t sampled_moves_ = 0;
  std::optional<double> moves_each_;
  double work_ = 0;
  double expected_work_ = 0;  // The part of that which is yet to be asked for.
  double review_at_;          // The work at which it next considers an array.
  bool has_given_up_;
  bool is_due_ = false;  // The other engine has been told to stop.
  int revisions_ = 0;
  uint64_t least_value_bytes_ = 1;
  bool needs_wide_values_ = false;
  std::shared_ptr<FilledValues> next_;    // It is being compiled.
  std::optional<FillEstimate> estimate_;  // Of the last array that it has compiled.
  std::shared_ptr<FilledValues> values_;
};

}  // namespace zermelo
