#include "core/base/parallel.h"

#include <atomic>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

namespace zermelo {

void ParallelFor(int threads, size_t count, absl::FunctionRef<void(int worker, size_t item)> work) {
  std::atomic<size_t> next = 0;
  std::mutex mutex;
  std::exception_ptr failure;
  size_t failed_item = count;
  const auto run = [&](int worker) {
    for (size_t item = next++; item < count; item = next++) {
      try {
        work(worker, item);
      } catch (...) {
        next = count;
        const std::scoped_lock lock(mutex);
        if (item < failed_item) {
          failed_item = item;
          failure = std::current_exception();
        }
      }
    }
  };
  {
    std::vector<std::jthread> helpers;
    try {
      for (int worker = 1; worker < threads && std::cmp_less(worker, count); ++worker) {
        helpers.emplace_back(run, worker);
      }
    } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): fewer threads will do.
    }
    run(0);
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace zermelo
