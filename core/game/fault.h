#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "core/base/error.h"
#include "core/game/position.h"

namespace zermelo {

// A failure of the rules that an engine met, with the way to it, from which a query can work out
// the moves. The positions may be the engine's own: canonical, and without their turn.
class Fault : public Error {
 public:
  Fault(const Error& error, std::vector<Position> way) : Error(error), path(std::move(way)) {}

  // From the position that the engine was given to the one where the rules failed. For a sum these
  // are parts, each left by a move in the one before.
  std::vector<Position> path;
  bool of_parts = false;
};

// A position came back. The last of the path occurs once before in it.
class Repetition : public Fault {
 public:
  // `way` must hold some position twice, and is cut where that first happens.
  Repetition(const char* message, std::vector<Position> way);

  size_t cycle_plies = 0;
};

inline constexpr const char* kCycleCarriesPoints =
    "points are won on a cycle of moves, so the score would have no meaning";

// Runs `work`. If the rules fail in it, throws that as a Fault with the path that `trace` gives.
template <typename Work, typename Trace>
auto Traced(Work work, Trace trace) {
  try {
    return work();
  } catch (const Fault&) {
    throw;
  } catch (const Error& error) {
    if (error.ran_out()) throw;
    throw Fault(error, trace());
  }
}

}  // namespace zermelo
