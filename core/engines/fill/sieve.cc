#include "core/engines/fill/sieve.h"

#include <algorithm>
#include <cstring>
#include <optional>
#include <utility>

#include "core/base/error.h"
#include "core/kernels/fill_winners.h"

namespace zermelo {
namespace {

constexpr uint64_t kRankStep = 64;
constexpr uint64_t kSieveBlock = 1 << 14;  // It stays in the nearest cache.

}  // namespace

Sieve::Sieve(Coordinates& coordinates, const Axis& axis, uint8_t* codes, Budget& budget)
    : coordinates_(coordinates),
      axis_(axis),
      codes_(codes),
      budget_(budget),
      losses_(budget),
      ranks_(budget),
      marks_(budget) {}

uint64_t Sieve::Fill(uint64_t done, uint64_t end) {
  try {
    while (done < end && done >= next_try_) done = FillSome(done, end);
  } catch (const Error&) {
    budget_.Poll();  // The kernel needs no more memory.
    next_try_ = UINT64_MAX;
    losses_ = Array<uint32_t>(budget_);
    ranks_ = Array<uint32_t>(budget_);
  }
  return done;
}

uint64_t Sieve::FillSome(uint64_t done, uint64_t end) {
  constexpr uint64_t kLeastPause = 4096;
  budget_.Poll();
  if (done >= proved_to_ && !Prove(done)) {
    next_try_ = done + done / 2 + kLeastPause;
    saved_ = 0;
    return done;
  }
  const uint64_t stop = std::min({end, proved_to_, done + kSieveBlock});
  FillBlock(done, stop);
  budget_.progress().AddPositions(stop - done);
  return stop;
}

// If one heap in d is lost, a heap tries about d moves, and is marked by one take in d.
bool Sieve::Prove(uint64_t at) {
  constexpr size_t kLeastTakes = 24;
  constexpr int64_t kMovesPerTracedTake = 24;
  constexpr int64_t kMostOwed = 1 << 23;
  const int64_t heap = axis_.ValueOf(at);
  std::optional<Subtractions> proof = coordinates_.SubtractionsAround(heap);
  if (!proof || proof->low > heap || proof->takes.size() < kLeastTakes || axis_.size > UINT32_MAX)
    return false;
  ReadTo(at);
  takes_ = std::move(proof->takes);
  const auto count = std::ssize(takes_);
  const auto length = std::min(proof->high, axis_.high()) - heap + 1;
  const auto spacing = static_cast<int64_t>(at / (losses_.size() + 1)) + 1;
  saved_ += length * (std::min(spacing, count) - count / spacing / 4) - kMovesPerTracedTake * count;
  if (saved_ < -kMostOwed || std::cmp_greater(std::ranges::max(takes_), at - plain_from_))
    return false;
  proved_to_ = at + length;
  return true;
}

void Sieve::ReadTo(uint64_t end) {
  for (; read_ < end; ++read_) {
    if (ranks_.size() * kRankStep == read_) ranks_.push_back(static_cast<uint32_t>(losses_.size()));
    if (codes_[read_] == FillWinnersJob::kWinCode) continue;
    if (codes_[read_] == FillWinnersJob::kLossCode) {
      losses_.push_back(static_cast<uint32_t>(read_));
    } else {
      plain_from_ = read_ + 1;
    }
  }
}

// The marks have a margin on each side, so the losses need only be found to within a rank's step.
void Sieve::FillBlock(uint64_t first, uint64_t end) {
  ReadTo(first);
  const uint64_t size = end - first;
  marks_.Resize(kSieveBlock + 2 * kRankStep);
  uint8_t* const marks = marks_.begin() + kRankStep;
  std::memset(marks, FillWinnersJob::kLossCode, size);
  std::vector<uint64_t> short_takes;
  for (const int64_t take : takes_) {
    if (std::cmp_less(take, size)) short_takes.push_back(take);
    const uint64_t from = first - take;
    const uint64_t past = (end - take) / kRankStep + 1;
    const uint32_t* const stop =
        losses_.begin() + (past < ranks_.size() ? ranks_[past] : losses_.size());
#pragma GCC unroll 4
    for (const uint32_t* loss = losses_.begin() + ranks_[from / kRankStep]; loss < stop; ++loss)
      marks[static_cast<int64_t>(*loss - from)] = FillWinnersJob::kWinCode;
  }
  for (uint64_t at = 0; at < size; ++at) {
    const void* loss = std::memchr(marks + at, FillWinnersJob::kLossCode, size - at);
    if (loss == nullptr) break;
    at = static_cast<const uint8_t*>(loss) - marks;
    for (const uint64_t take : short_takes)
      marks[std::min(at + take, size)] = FillWinnersJob::kWinCode;
  }
  std::memcpy(codes_ + first, marks, size);
}

}  // namespace zermelo
