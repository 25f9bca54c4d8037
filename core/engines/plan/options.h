#pragma once

#include <cstdint>

#include "core/engines/tuning.h"

namespace zermelo {

// Work is counted in the moves that a search makes, each of which takes some tens of nanoseconds.
struct PlanOptions {
  // Tests and benchmarks may force the choice. An array is still used only where it can be right.
  enum class Arrays : uint8_t { kIfQuicker, kNever, kAlways };
  // With kNoShare, the widening search still takes what no other engine can.
  enum class Widening : uint8_t { kBeside, kNoShare, kAlone };

  // As ZERMELO_ENGINE says. Throws Error if it has no such setting.
  static PlanOptions FromEnvironment();

  Arrays arrays = Arrays::kIfQuicker;
  Widening widening = Widening::kBeside;
  bool uses_own_solver = true;  // Game::NewSolver.
  // After this much work, it samples play, and may start to compile an array's kernel.
  double work_before_sampling = 30e3;
  // The search goes on until this much, which in the interpreter takes about as long as compiling.
  double work_before_array = 250e3;
  uint64_t sampled_moves = 16'000;
  // An array of which half lies beyond its limits leaves that half out, if the rest is this large.
  double least_compact_bytes = 256e6;
  // With this many moves, an array of winners repays compiling them in a second order.
  double least_moves_for_backwards = 400e6;
  // With this many, any array repays compiling its loops written out.
  double least_moves_to_unroll = 100e6;
  // With fewer moves in a position, progressions are too short to repay finding their ends.
  double least_moves_for_progressions = 12;
  SearchTuning search;
};

// What a search spends on a position with this many moves.
inline double WorkOfVisit(double moves) { return 3 + moves; }

}  // namespace zermelo
