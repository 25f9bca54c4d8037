// Positions go in batches through a pipeline of four stages: load the keys, expand them, number the
// targets, and hand them to the caller. An idle thread takes up whichever stage is ready. Any
// number may expand, but each other stage has one thread at a time and takes the batches in order,
// so the numbering does not depend on timing. A failure of the rules waits with its batch until
// that is to be numbered, which makes the first failure the one reported.

#include "core/engines/graph/bulk_expander.h"

#include <algorithm>
#include <condition_variable>
#include <mutex>

#include "core/base/error.h"
#include "core/base/parallel.h"

namespace zermelo {
namespace {

// A batch stays in a core's own cache, and repays handing it from one thread to another.
constexpr double kBatchWords = 8192;
constexpr double kBatchSeconds = 500e-6;
constexpr size_t kBatchesPerThread = 4;

}  // namespace

class BulkExpander::Pipeline {
 public:
  Pipeline(BulkExpander& bulk, IdList ids, const WordIndex& index, WordIndex* growing, Take take)
      : bulk_(bulk),
        ids_(ids),
        index_(index),
        growing_(growing),
        take_(take),
        slots_(bulk.batches_.size()) {}

  // For each thread to call.
  void Work(int worker) {
    Lock lock(mutex_);
    try {
      while (!has_stopped_ && (next_ < ids_.count || taken_ < loaded_)) {
        if (TryToLoad(lock) || TryToNumber(lock) || TryToTake(lock) || TryToExpand(lock, worker)) {
          changed_.notify_all();
        } else {
          changed_.wait(lock);
        }
      }
    } catch (...) {
      if (!lock.owns_lock()) lock.lock();
      has_stopped_ = true;
      changed_.notify_all();
      throw;
    }
  }

 private:
  using Lock = std::unique_lock<std::mutex>;
  enum class State { kFree, kBusy, kLoaded, kExpanded, kNumbered };
  struct Slot {
    State state = State::kFree;
    std::exception_ptr failure;
  };

  // Batches are counted as they are loaded, and use the slots in rotation.
  Slot& SlotOf(size_t number) { return slots_[number % slots_.size()]; }

  // Does `work` on a batch without the lock, and then gives the batch.
  template <typename Stage>
  Batch& Advance(Lock& lock, size_t number, State then, Stage work) {
    Batch& batch = bulk_.batches_[number % slots_.size()];
    SlotOf(number).state = State::kBusy;
    lock.unlock();
    work(batch);
    lock.lock();
    SlotOf(number).state = then;
    return batch;
  }

  bool TryToLoad(Lock& lock) {
    if (is_index_busy_ || next_ == ids_.count || SlotOf(loaded_).state != State::kFree)
      return false;
    const size_t size =
        std::min(bulk_.BatchSize(ids_.count, bulk_.expander_.threads()), ids_.count - next_);
    const IdList ids = ids_.Slice(next_, size);
    next_ += size;
    is_index_busy_ = true;
    Advance(lock, loaded_++, State::kLoaded, [&](Batch& batch) {
      batch.Load(ids, index_, bulk_.expander_.traits().position_words);
    });
    is_index_busy_ = false;
    return true;
  }

  bool TryToExpand(Lock& lock, int worker) {
    size_t number = taken_;
    while (number < loaded_ && SlotOf(number).state != State::kLoaded) ++number;
    if (number == loaded_) return false;
    bulk_.Learn(Advance(lock, number, State::kExpanded, [&](Batch& batch) {
      try {
        batch.ExpandPiece(bulk_.ExpanderOf(worker));
        if (growing_ == nullptr) batch.expansions.LookUp(index_);
      } catch (const Error& error) {
        if (error.ran_out()) throw;
        SlotOf(number).failure = std::current_exception();
      }
    }));
    return true;
  }

  bool TryToNumber(Lock& lock) {
    if (is_index_busy_ || SlotOf(numbered_).state != State::kExpanded) return false;
    const std::exception_ptr failure = SlotOf(numbered_).failure;
    is_index_busy_ = true;
    const Batch& done = Advance(lock, numbered_, State::kNumbered, [&](Batch& batch) {
      if (failure) bulk_.Fail(batch, failure);
      if (growing_ != nullptr) batch.expansions.Number(*growing_);
    });
    is_index_busy_ = false;
    if (!done.has_more()) ++numbered_;
    return true;
  }

  bool TryToTake(Lock& lock) {
    if (SlotOf(taken_).state != State::kNumbered) return false;
    const Batch& done =
        Advance(lock, taken_, State::kLoaded, [&](const Batch& batch) { take_(batch.expansions); });
    if (!done.has_more()) SlotOf(taken_++).state = State::kFree;
    return true;
  }

  BulkExpander& bulk_;
  IdList ids_;
  const WordIndex& index_;
  WordIndex* growing_;
  Take take_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Slot> slots_;
  size_t next_ = 0;  // Of ids_, the first that is in no batch.
  // How many batches have reached these stages.
  size_t loaded_ = 0;
  size_t numbered_ = 0;
  size_t taken_ = 0;
  bool is_index_busy_ = false;
  bool has_stopped_ = false;
};

void BulkExpander::Batch::Load(IdList list, const WordIndex& index, size_t width) {
  words.Truncate(0);
  starts.Truncate(0);
  if (width == 0) starts.push_back(0);
  for (size_t i = 0; i < list.count; ++i) {
    words.Append(index[list[i]]);
    if (width == 0) starts.push_back(words.size());
  }
  rest = list;
  keys = {words.begin(), starts.begin(), width, list.count};
}

void BulkExpander::Batch::ExpandPiece(Expander& expander) {
  const auto began = std::chrono::steady_clock::now();
  expansions.Expand(expander, keys, rest);
  expansions.Hash(expander);
  const size_t done = expansions.edges().size();
  keys = keys.From(done);
  rest = rest.Slice(done, keys.count);
  took = std::chrono::steady_clock::now() - began;
}

BulkExpander::BulkExpander(Expander& expander, std::chrono::microseconds worth_sharing)
    : expander_(expander), worth_sharing_(worth_sharing) {
  batches_.emplace_back(expander.budget());
}

void BulkExpander::Explore(IdList ids, WordIndex& index, Take take) {
  failed_at_ = ids[ids.count - 1];
  Run(ids, index, &index, take);
}

void BulkExpander::InOrder(IdList ids, const WordIndex& index, Take take) {
  Run(ids, index, nullptr, take);
}

void BulkExpander::Run(IdList ids, const WordIndex& index, WordIndex* growing, Take take) {
  while (ids.count > 0) {
    if (const int threads = ThreadsFor(ids.count); threads > 1) {
      Pipeline pipeline(*this, ids, index, growing, take);
      ParallelFor(threads, threads, [&](int worker, size_t /*item*/) { pipeline.Work(worker); });
      return;
    }
    Batch& batch = batches_[0];
    const size_t size = std::min(BatchSize(ids.count, 1), ids.count);
    batch.Load(ids.Slice(0, size), index, expander_.traits().position_words);
    ids = ids.Slice(size, ids.count - size);
    while (batch.has_more()) {
      try {
        batch.ExpandPiece(expander_);
      } catch (const Error& error) {
        if (error.ran_out()) throw;
        Fail(batch, std::current_exception());
      }
      growing != nullptr ? batch.expansions.Number(*growing) : batch.expansions.LookUp(index);
      take(batch.expansions);
    }
    Learn(batch);
  }
}

void BulkExpander::InAnyOrder(IdList ids, const WordIndex& index, Take take) {
  const int threads = ThreadsFor(ids.count);
  const size_t size = BatchSize(ids.count, threads);
  ParallelFor(threads, (ids.count + size - 1) / size, [&](int worker, size_t item) {
    Batch& batch = batches_[worker];
    batch.Load(ids.Slice(item * size, std::min(size, ids.count - item * size)), index,
               expander_.traits().position_words);
    while (batch.has_more()) {
      batch.ExpandPiece(ExpanderOf(worker));
      batch.expansions.LookUp(index);
      take(batch.expansions);
    }
  });
  Learn(batches_[0]);
}

int BulkExpander::Fork() {
  const int threads = expander_.threads();
  while (std::ssize(forks_) + 1 < threads) forks_.push_back(expander_.Fork(expander_.budget()));
  return threads;
}

// It makes what they need.
int BulkExpander::ThreadsFor(size_t count) {
  const std::chrono::duration<double> work(seconds_each_ * static_cast<double>(count));
  if (expander_.threads() == 1 || count == 1 || work < worth_sharing_) return 1;
  const int threads = Fork();
  while (batches_.size() < threads * kBatchesPerThread) batches_.emplace_back(expander_.budget());
  return threads;
}

// For a list of `count` positions. The batches in flight get a small part of the memory.
size_t BulkExpander::BatchSize(size_t count, int threads) const {
  const size_t share = expander_.budget().memory_left() / batches_.size();
  const double words = std::min(kBatchWords, static_cast<double>(share) / 512);
  const size_t size = 1 + static_cast<size_t>(std::min(words / words_each_,
                                                       kBatchSeconds / (seconds_each_ + 1e-9)));
  return threads == 1 ? size : std::min(size, count / (threads * kBatchesPerThread) + 1);
}

void BulkExpander::Learn(const Batch& batch) {
  const auto count = static_cast<double>(batch.expansions.edges().size());
  if (count == 0) return;
  seconds_each_ = std::chrono::duration<double>(batch.took).count() / count;
  words_each_ = 2 + static_cast<double>(batch.expansions.target_words()) / count;
}

void BulkExpander::Fail(const Batch& batch, const std::exception_ptr& failure) {
  failed_at_ = batch.rest[batch.expansions.edges().size()];
  std::rethrow_exception(failure);
}

}  // namespace zermelo
