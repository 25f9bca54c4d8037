#include "server/scheduling/limits.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

namespace zermelo::server {
namespace {

size_t UsableMemory() {
  const size_t machine = static_cast<size_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  size_t container = 0;
  // The file says "max" where there is no limit.
  const bool limited = !(std::ifstream("/sys/fs/cgroup/memory.max") >> container).fail();
  return limited ? std::min(machine, container) : machine;
}

int UsableCores() {
  cpu_set_t cores{};
  sched_getaffinity(0, sizeof cores, &cores);
  return std::max(1, CPU_COUNT(&cores));
}

}  // namespace

Limits DefaultLimits() {
  const int cores = UsableCores();
  return {.memory_bytes = UsableMemory() / 4 * 3,
          .threads = cores,
          // More than the cores, so that a few long searches do not hold up small questions.
          .running = static_cast<size_t>(std::max(16, 2 * cores)),
          .queued = 256};
}

}  // namespace zermelo::server
