#include "core/base/word_index.h"

#include <atomic>

#include "core/base/error.h"
#include "core/base/parallel.h"

namespace zermelo {
namespace {

constexpr size_t kMostKeys = 3'000'000'000;
constexpr size_t kMostKeysPerBucket = 10;   // On average.
constexpr size_t kShare = size_t{1} << 18;  // Of the buckets or the keys, for one thread at a time.

}  // namespace

WordIndex::WordIndex(size_t width, Budget& budget)
    : width_(width), buckets_(budget, 2), words_(budget), starts_(budget, width == 0 ? 1 : 0) {}

WordIndex::Id WordIndex::Insert(Words key, uint64_t hash) {
  if (size_ == kMostKeys) {
    throw Error(Reason::kOutOfMemory,
                "at most 3 billion positions can be numbered in memory, so the answer is unknown");
  }
  if (size_ >= buckets_.size() * kMostKeysPerBucket) Grow();
  if (width_ == 0) starts_.MakeRoom(1);
  words_.Append(key);
  if (width_ == 0) starts_.push_back(words_.size());
  PutInBucket</*kIsShared=*/false>(hash, size_);
  return size_++;
}

template <bool kIsShared>
void WordIndex::PutInBucket(uint64_t hash, Id id) {
  for (size_t place = Home(hash);; place = After(place)) {
    Bucket& bucket = buckets_[place];
    const uint32_t rank =
        kIsShared ? std::atomic_ref(bucket.arrivals).fetch_add(1, std::memory_order_relaxed)
                  : bucket.arrivals++;
    if (rank >= Bucket::kSize) continue;
    bucket.tags[rank] = TagOf(hash);
    bucket.ids[rank] = id;
    return;
  }
}

// The buckets are filled again from the keys, so the old ones are never held beside the new.
void WordIndex::Grow() {
  buckets_.Resize(buckets_.size() * 3 / 2);
  const auto in_shares = [&](size_t count, auto work) {
    ParallelFor(buckets_.budget().threads(), (count + kShare - 1) / kShare,
                [&](int /*worker*/, size_t share) {
                  work(share * kShare, std::min(count, (share + 1) * kShare));
                });
  };
  in_shares(buckets_.size(), [&](size_t first, size_t end) {
    std::fill(buckets_.begin() + first, buckets_.begin() + end, Bucket{});
  });
  in_shares(size_, [&](size_t first, size_t end) { Refill(first, end); });
}

void WordIndex::Refill(size_t first, size_t end) {
  std::array<uint64_t, 32> hashes{};  // Those whose buckets are on their way from memory.
  for (size_t next = first; next < end + hashes.size(); ++next) {
    uint64_t& hash = hashes[next % hashes.size()];
    if (next >= first + hashes.size())
      PutInBucket</*kIsShared=*/true>(hash, static_cast<Id>(next - hashes.size()));
    if (next < end) PrefetchBucket(hash = Hash((*this)[static_cast<Id>(next)]));
  }
}

}  // namespace zermelo
