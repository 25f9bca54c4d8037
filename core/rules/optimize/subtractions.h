// Proves that a game of one int is a subtraction game over a range, by symbolic execution.
//
// `result` and `moves` are run at one value n, and each register notes whether it holds n plus a
// constant. Such a register may only be copied, have a constant added, be compared, have its root
// taken, or become the next n. Each comparison and root narrows the range of n over which it goes
// the same way. Within what is left, the run is the same but for n. Any other instruction ends the
// attempt.

#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "core/game/coordinates.h"
#include "core/rules/ir/program.h"

namespace zermelo::rules {

class SubtractionProver {
 public:
  // `globals` are frozen. REQUIRES: the program has one field, which is an int.
  SubtractionProver(const Program& program, std::span<const Word> globals);

  std::optional<Subtractions> Around(int64_t n) const;

 private:
  std::optional<Function> result_, moves_;  // Specialised. Without the second, nothing is proved.
};

}  // namespace zermelo::rules
