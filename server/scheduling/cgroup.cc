#include "server/scheduling/cgroup.h"

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <string>

namespace zermelo::server {
namespace {

// Where there is no limit a file is missing, or says "max" or -1.
void Tighten(const std::filesystem::path& group, CgroupLimits& limits) {
  for (const char* file : {"memory.max", "memory.limit_in_bytes"}) {
    if (size_t bytes = 0; std::ifstream(group / file) >> bytes) {
      limits.memory_bytes = std::min(limits.memory_bytes, bytes);
    }
  }
  int64_t quota = 0;
  int64_t period = 0;
  std::ifstream(group / "cpu.max") >> quota >> period;
  std::ifstream(group / "cpu.cfs_quota_us") >> quota;
  std::ifstream(group / "cpu.cfs_period_us") >> period;
  if (quota > 0 && period > 0) {
    limits.cores = static_cast<int>(std::min<int64_t>(limits.cores, (quota + period - 1) / period));
  }
}

}  // namespace

CgroupLimits ReadCgroupLimits(const std::filesystem::path& root) {
  CgroupLimits limits;
  std::ifstream groups(root / "proc/self/cgroup");
  // Each line is NUMBER:CONTROLLERS:PATH, with no controllers in version 2.
  for (std::string number, controllers, path; std::getline(groups, number, ':') &&
                                              std::getline(groups, controllers, ':') &&
                                              std::getline(groups, path);) {
    // In a container the top folder may be the group itself, whatever the path says.
    std::filesystem::path group = root / "sys/fs/cgroup" / controllers;
    Tighten(group, limits);
    for (const auto& step : std::filesystem::path(path).relative_path()) {
      Tighten(group /= step, limits);
    }
  }
  return limits;
}

}  // namespace zermelo::server
