#include "server/scheduling/limits.h"

#include <pthread.h>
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

// The default follows `ulimit -s`, and is only 2 MB where that is unlimited.
void UseGenerousStacks() {
  constexpr size_t kStackBytes = size_t{32} << 20;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  pthread_setattr_default_np(&attributes);
  pthread_attr_destroy(&attributes);
}

}  // namespace zermelo::server
