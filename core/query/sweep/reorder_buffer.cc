#include "core/query/sweep/reorder_buffer.h"

#include <algorithm>
#include <chrono>
#include <iterator>
#include <utility>

namespace zermelo {
namespace {

constexpr size_t kMostBytes = size_t{4} << 20;
// The reader is woken only if workers would otherwise wait, as a cell may take under a microsecond.
constexpr std::chrono::milliseconds kBetweenTakes{25};

}  // namespace

size_t BytesOf(const SweepCell& row) {
  size_t bytes = sizeof(row) + (row.value ? row.value->size() : 0);
  for (const Integer& value : row.at) bytes += sizeof(value) + value.heap_bytes();
  return bytes;
}

void AddTo(SweepTally& total, const SweepTally& more) {
  total.passed += more.passed;
  total.count += more.count;
  total.unknown += more.unknown;
  total.sum += more.sum;
  total.probable_primes = total.probable_primes || more.probable_primes;
  total.symmetry.Merge(more.symmetry);
  if (more.best && (!total.best || more.best->value > total.best->value)) total.best = more.best;
  total.by.Merge(more.by);
}

uint64_t ReorderBuffer::Claim() {
  const std::scoped_lock lock(mutex_);
  slots_.emplace_back();
  bytes_ += sizeof(Slot);
  return head_ + slots_.size() - 1;
}

bool ReorderBuffer::Add(uint64_t run, const SweepTally& cells, std::optional<SweepCell> row,
                        double fraction) {
  const std::scoped_lock lock(mutex_);
  Slot& slot = SlotOf(run);
  AddTo(slot.batch.tally, cells);
  slot.batch.fraction = fraction;
  if (row) {
    const size_t bytes = BytesOf(*row);
    slot.bytes += bytes;
    bytes_ += bytes;
    slot.batch.rows.push_back(std::move(*row));
  }
  if (IsWorthTaking()) ready_.notify_one();
  return HasRoom(run);
}

void ReorderBuffer::AwaitRoom(uint64_t run) {
  std::unique_lock lock(mutex_);
  room_.wait(lock, stop_, [&] { return HasRoom(run); });
}

void ReorderBuffer::Finish(uint64_t run) {
  const std::scoped_lock lock(mutex_);
  SlotOf(run).finished = true;
  if (IsWorthTaking()) ready_.notify_one();
}

void ReorderBuffer::EndSweep(uint64_t run, std::exception_ptr failure) {
  const std::scoped_lock lock(mutex_);
  Slot& slot = SlotOf(run);
  slot.batch.is_last = true;
  slot.batch.failure = std::move(failure);
  ended_ = true;
  ready_.notify_one();
}

ReorderBuffer::Batch ReorderBuffer::Take() {
  std::unique_lock lock(mutex_);
  ready_.wait_for(lock, stop_, kBetweenTakes, [&] { return IsWorthTaking(); });
  ++takes_;
  Batch whole;
  while (!slots_.empty()) {
    Slot& slot = slots_.front();
    Batch part = std::exchange(slot.batch, {});
    bytes_ -= std::exchange(slot.bytes, 0);
    std::ranges::move(part.rows, std::back_inserter(whole.rows));
    AddTo(whole.tally, part.tally);
    whole.fraction = std::max(whole.fraction, part.fraction);
    whole.is_last = part.is_last;
    whole.failure = part.failure;
    if (!slot.finished) break;
    slots_.pop_front();
    bytes_ -= sizeof(Slot);
    ++head_;
  }
  room_.notify_all();
  return whole;
}

// The first run never waits for those after it, which wait for it.
bool ReorderBuffer::HasRoom(uint64_t run) {
  return (run == head_ ? slots_.front().bytes : bytes_) < kMostBytes;
}

bool ReorderBuffer::IsWorthTaking() const {
  if (slots_.empty()) return false;
  const Slot& first = slots_.front();
  if (first.batch.is_last || first.bytes >= kMostBytes / 2) return true;
  return first.finished && (ended_ || bytes_ >= kMostBytes / 2);
}

}  // namespace zermelo
