#include "server/scheduling/limits.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>

#include "server/scheduling/cgroup.h"

namespace zermelo::server {

Limits DefaultLimits() {
  const CgroupLimits container = ReadCgroupLimits("/");
  const size_t machine = static_cast<size_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  cpu_set_t allowed{};
  sched_getaffinity(0, sizeof allowed, &allowed);
  const int cores = std::max(1, std::min(CPU_COUNT(&allowed), container.cores));
  return {
      .memory_bytes = std::min(machine, container.memory_bytes) / 4 * 3,
      .threads = cores,
      // More than the cores, so that a few long searches do not hold up those of a second or so.
      .running = static_cast<size_t>(std::max(16, 2 * cores)),
      .queued = 256,
      .trials = static_cast<size_t>(std::max(2, cores)),
      .long_work_nice = 10};
}

}  // namespace zermelo::server
