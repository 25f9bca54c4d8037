#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>

namespace zermelo::server {

// What the whole server may spend.
struct Limits {
  size_t memory_bytes = 0;  // Shared by all the questions that are running.
  size_t disk_bytes = std::numeric_limits<size_t>::max();  // Likewise.
  int threads = 1;                                         // For one question.
  size_t running = 1;                                      // Questions at once.
  size_t queued = 0;    // Questions that may wait for their turn.
  size_t paused = 256;  // Calls that wait without a slot, for a reader or for workers.
  size_t trials = 0;  // Waiting questions that may have a brief go at once, in case they are small.
  int long_work_nice = 0;  // How much nicer than the server its long work is.
};

// Limits that suit the machine or container that this process is in.
Limits DefaultLimits();

// What a question gets of a limit. `wanted` is zero if it did not say.
inline uint64_t Capped(uint64_t wanted, uint64_t cap) {
  return wanted == 0 ? cap : std::min(wanted, cap);
}

// For every thread that is started from now on, those of the engines included.
void UseGenerousStacks();

}  // namespace zermelo::server
