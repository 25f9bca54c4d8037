#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <string>

namespace zermelo::server {

struct JobOptions {
  std::string data_dir;  // Empty for a server that keeps no jobs.
  size_t running = 4;
  size_t unfinished = 10'000;
  size_t watchers = 1024;
  uint32_t crashes = 5;                       // In a row, before a job is given up.
  uint64_t output_bytes = uint64_t{1} << 30;  // Of one job.
  std::chrono::milliseconds retention{};      // Once finished. Zero is for ever.
};

}  // namespace zermelo::server
