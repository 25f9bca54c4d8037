#pragma once

#include <optional>
#include <vector>

#include "core/query/game_instance.h"
#include "core/query/sweep/plan.h"
#include "core/query/walk.h"

namespace zermelo {

// Works out a plan's expressions at any position of one game. A result is solved only when an
// expression reaches it. Not thread-safe.
class PositionEvaluator {
 public:
  // Both must outlive it. REQUIRES: the plan has no settings, and uses no costs.
  PositionEvaluator(const SweepPlan& plan, GameInstance& instance);

  // `position` must last until the next call.
  void MoveTo(PositionView position);

  // These throw Error, which names the position.
  bool IsKept();
  Datum Value();  // REQUIRES: the plan has that expression, as for the next.
  Datum Group();
  const std::vector<Datum>& Fields();

 private:
  template <typename Ask>
  auto Evaluate(Ask ask);
  const Datum& Lookup(size_t variable);

  const SweepPlan& plan_;
  GameInstance& instance_;
  const std::vector<Datum> parameters_;
  std::optional<Evaluator> where_, value_, by_;
  std::optional<Walk> walk_;
  PositionView position_;
  Datum turn_;
  std::optional<std::vector<Datum>> fields_;
  std::vector<std::optional<Datum>> results_;
};

}  // namespace zermelo
