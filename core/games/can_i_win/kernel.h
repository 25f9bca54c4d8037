#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "core/base/array.h"
#include "core/game/position.h"
#include "core/games/can_i_win/kernel_plan.h"

namespace zermelo::can_i_win {

// Solves every subset of some free numbers, at one bit each, on all the budget's threads. It then
// keeps the blocks solved last, which hold the positions with few large numbers used.
class Kernel {
 public:
  // The memory in which `plan` is solved without a disk.
  static double BytesFor(const KernelPlan& plan, const KernelOptions& options, int threads);
  // Whether the budget's memory and disk are enough together.
  static bool FitsWithDisk(const KernelPlan& plan, const KernelOptions& options, Budget& budget);

  Kernel(KernelPlan plan, const KernelOptions& options, Budget& budget);

  // Whether the player to move wins, if `position` is among those kept. The game must not be over.
  std::optional<bool> Wins(PositionView position) const;

 private:
  KernelPlan plan_;
  size_t kept_count_;
  Array<uint64_t> kept_;  // The last kept_count_ blocks of the plan's order.
};

}  // namespace zermelo::can_i_win
