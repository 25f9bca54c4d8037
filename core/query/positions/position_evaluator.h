#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "core/query/game_instance.h"
#include "core/query/sweep/plan.h"
#include "core/query/walk.h"
#include "core/tables/positions/position_set.h"

namespace zermelo {

// Works out a plan's expressions at any position of one game, with the interpreter. Each thread has
// its own, unless the plan `uses_more`: then it calls the instance's solver, so there may be only
// one.
class PositionEvaluator {
 public:
  // Both must outlive it. REQUIRES: the plan has no settings, and uses no costs.
  PositionEvaluator(const SweepPlan& plan, GameInstance& instance);

  // The batch must last until the next call.
  void MoveTo(const PositionBatch& batch, size_t i);

  // These throw Error, which names the position.
  bool IsKept();
  Datum Value();  // REQUIRES: the plan has that expression, as for the next.
  Datum Group();

  // There are none in a sum.
  std::vector<Datum> Fields();

 private:
  template <typename Ask>
  auto Evaluate(Ask ask);
  const Datum& Lookup(size_t variable);
  Datum Field(size_t index);
  Datum ResultOf(const CellResult& result);

  const SweepPlan& plan_;
  GameInstance& instance_;
  const std::vector<Datum> parameters_;
  const size_t field_count_;
  std::unique_ptr<FieldReader> fields_;
  std::optional<Evaluator> where_, value_, by_;
  std::optional<Walk> walk_;

  const PositionBatch* batch_ = nullptr;
  size_t place_ = 0;
  PositionView position_;
  bool has_read_fields_ = false;
  Datum looked_up_;
  std::vector<std::optional<Datum>> results_;
};

}  // namespace zermelo
