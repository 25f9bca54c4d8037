#include "core/games/can_i_win.h"

#include <unistd.h>

#include <algorithm>
#include <thread>

#include "core/games/builtin.h"

namespace zermelo {

bool CanIWin(int max_choosable, int desired_total) {
  const auto machine_bytes = static_cast<size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  Budget budget({.memory_bytes = machine_bytes / 4 * 3,
                 .threads = static_cast<int>(std::max(1U, std::thread::hardware_concurrency()))});
  const std::shared_ptr<const Definition> definition = DefineCanIWin();
  const std::unique_ptr<const Game> game = definition->Bind(
      {{"pool", Datum::Int(max_choosable)}, {"target", Datum::Int(desired_total)}}, budget);
  return game->NewSolver(Goal::kValue, budget)->Solve(game->Start({}, 0, budget)).score == kWin;
}

}  // namespace zermelo
