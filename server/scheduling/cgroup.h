#pragma once

#include <cstddef>
#include <filesystem>
#include <limits>

namespace zermelo::server {

struct CgroupLimits {
  size_t memory_bytes = std::numeric_limits<size_t>::max();
  int cores = std::numeric_limits<int>::max();  // The CPU quota, rounded up.
};

// The tightest limits of this process's control groups and their ancestors, of version 1 or 2.
// `root` is the folder that holds proc/ and sys/.
CgroupLimits ReadCgroupLimits(const std::filesystem::path& root);

}  // namespace zermelo::server
