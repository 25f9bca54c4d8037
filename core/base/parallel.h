#pragma once

#include <cstddef>

#include "absl/functional/function_ref.h"

namespace zermelo {

// Calls `work(worker, item)` for each item in 0..count-1, on up to `threads` threads, of which the
// caller's is one. Workers are numbered from 0 and take items in order. After one throws no more
// are started, and the exception of the lowest item is thrown again here.
void ParallelFor(int threads, size_t count, absl::FunctionRef<void(int worker, size_t item)> work);

}  // namespace zermelo
