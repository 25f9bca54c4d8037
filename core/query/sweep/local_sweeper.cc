#include "core/query/sweep/local_sweeper.h"

#include <algorithm>
#include <stop_token>
#include <thread>
#include <utility>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "core/query/sweep/cursor.h"
#include "core/query/sweep/worker.h"

namespace zermelo {
namespace {

constexpr size_t kMostInstances = 4096;

// One for each thread, or for each run if there are fewer.
int WorkersFor(const Grid& grid, const Piece& piece, Budget& budget) {
  Cursor cursor(grid, budget);
  int runs = 0;
  try {
    bool has_cell = cursor.NextAfter(piece.after);
    while (has_cell && !cursor.IsPast(piece.through) && ++runs < budget.threads()) {
      has_cell = cursor.NextRun();
    }
  } catch (const Error& error) {
    if (error.ran_out()) throw;  // A worker will meet any other, after the cells before it.
  }
  return std::max(runs, 1);
}

}  // namespace

LocalSweeper::LocalSweeper(const SweepPlan& plan, std::optional<std::chrono::nanoseconds> cell_time,
                           Budget& budget)
    : plan_(plan),
      cell_time_(cell_time),
      budget_(budget),
      memory_(budget.memory_left(), &budget.memory()),
      cache_(memory_, kMostInstances) {}

void LocalSweeper::Gather(const Piece& piece, const std::atomic<bool>* others_idle,
                          absl::FunctionRef<void(ReorderBuffer::Batch)> take) {
  std::stop_source stop;
  Budget whole(budget_,
               {.memory_bytes = memory_.limit(), .cancel = stop.get_token(), .memory = &memory_});
  const std::stop_callback follow(budget_.stopped(), [&] { stop.request_stop(); });
  InstancePool instances(plan_.definition, cache_, whole);
  ReorderBuffer buffer(1, stop.get_token());
  const int count = WorkersFor(plan_.grid, piece, budget_);
  const WorkerContext shared = {
      plan_,      instances,
      buffer,     whole,
      cell_time_, budget_.threads() / count,
      piece,      SplitPolicy(others_idle, budget_.progress(), count, cell_time_.has_value())};

  std::vector<std::jthread> workers;
  const absl::Cleanup stop_workers = [&] { stop.request_stop(); };
  workers.reserve(count);
  for (int i = 0; i < count; ++i) workers.emplace_back(WorkOnSweep, std::cref(shared));
  for (bool is_last = false; !is_last;) {
    ReorderBuffer::Batch batch = buffer.Take();
    is_last = batch.is_last;
    const std::exception_ptr failure = batch.failure;
    take(std::move(batch));
    budget_.Poll();
    if (failure) std::rethrow_exception(failure);
  }
}

}  // namespace zermelo
