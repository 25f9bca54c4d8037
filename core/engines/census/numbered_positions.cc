#include "core/engines/census/numbered_positions.h"

#include <algorithm>
#include <vector>

#include "core/base/parallel.h"

namespace zermelo {

void NumberedPositions::Scan(const ScanOptions& options, Visit visit) {
  constexpr uint64_t kBatchSize = 1024;
  struct alignas(64) Worker {
    PositionBatch batch;
  };
  Budget& budget = starts_.budget();
  const uint64_t begin = starts_[std::min(options.first_depth, end_depth())];
  const uint64_t end = starts_[std::min(options.end_depth, end_depth())];
  const size_t batches = (end - begin + kBatchSize - 1) / kBatchSize;
  std::vector<Worker> workers;
  while (std::ssize(workers) < options.threads) workers.push_back({PositionBatch(budget)});
  ParallelFor(options.threads, batches, [&](int worker, size_t i) {
    budget.Poll();
    PositionBatch& batch = workers[worker].batch;
    batch.Clear();
    uint64_t first = begin + i * kBatchSize;
    const uint64_t batch_end = std::min(end, first + kBatchSize);
    auto depth =
        static_cast<uint32_t>(std::ranges::upper_bound(starts_, first) - starts_.begin() - 1);
    for (; first < batch_end; first = starts_[++depth]) {
      Read(depth, first, std::min(batch_end, starts_[depth + 1]), batch);
    }
    visit(worker, batch);
    if (i % 64 == 0)
      budget.progress().SetFraction(static_cast<double>(i) / static_cast<double>(batches));
  });
}

}  // namespace zermelo
