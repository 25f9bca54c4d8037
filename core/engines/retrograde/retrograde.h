#pragma once

#include <memory>

#include "core/engines/graph/expander.h"
#include "core/engines/tuning.h"
#include "core/game/solver.h"

namespace zermelo {

// Solves a win/loss game that may repeat positions, as for Goal::kFastest: lists every position
// that can be reached, then works back from the endings. What that never decides is a draw.
class RetrogradeSolver : public Solver {
 public:
  virtual bool HasSolved(PositionView position) = 0;
  // Whether it is sure to be quick, as few of the positions that can be reached are new to it.
  virtual bool HasNearlySolved(PositionView position) = 0;
};

// `expander` must outlive the solver.
std::unique_ptr<RetrogradeSolver> NewRetrogradeSolver(Expander& expander,
                                                      const SearchTuning& tuning = {},
                                                      VisitHook hook = {});

}  // namespace zermelo
