#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>

#include "core/base/array.h"
#include "core/base/prefetch.h"

namespace zermelo {

using Words = std::span<const uint64_t>;

// Quicker than memcmp on the few words of a position.
inline bool SameWords(Words a, Words b) {
  if (a.size() != b.size()) return false;
  for (size_t i = 0; i < a.size(); ++i) {
    if (a[i] != b[i]) return false;
  }
  return true;
}

// Numbers distinct runs of words 0, 1, 2, ... as they are added, so that whatever is known of them
// can live in plain arrays. Whole keys are compared: a collision is never a wrong answer.
// If an addition throws, the index is unchanged. Not thread-safe.
class WordIndex {
 public:
  using Id = uint32_t;
  struct Added {
    Id id;
    bool is_new;
  };

  // Every key has `width` words, or any number if `width` is 0.
  WordIndex(size_t width, Budget& budget);

  static uint64_t Hash(Words key) {
    uint64_t hash = key.size();
    for (const uint64_t word : key) {
      const __uint128_t product = __uint128_t{hash ^ word ^ kSalt} * kMultiplier;
      hash = static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
    }
    return hash * kMultiplier;
  }

  // These start loading what a look-up will need: its bucket and, a little later, the likely key or
  // else the bucket that it overflows into.
  void PrefetchBucket(uint64_t hash) const { StartLoading(&buckets_[Home(hash)]); }
  void PrefetchKey(uint64_t hash) const {
    const Bucket* bucket = &buckets_[Home(hash)];
    const uint32_t matches = bucket->Matching(TagOf(hash));
    const Id id =
        bucket->ids[std::countr_zero(matches | 1U << (Bucket::kSize - 1))] & -Id{matches != 0};
    StartLoading(width_ != 0 ? words_.begin() + id * width_ : starts_.begin() + id);
    StartLoading(bucket + (bucket->arrivals > Bucket::kSize ? 1 : 0));
  }

  std::optional<Id> Find(Words key) const { return Find(key, Hash(key)); }
  [[gnu::always_inline]] std::optional<Id> Find(Words key, uint64_t hash) const {
    for (size_t place = Home(hash);; place = After(place)) {
      const Bucket& bucket = buckets_[place];
      for (uint32_t matches = bucket.Matching(TagOf(hash)); matches != 0; matches &= matches - 1) {
        const Id id = bucket.ids[std::countr_zero(matches)];
        if (SameWords((*this)[id], key)) return id;
      }
      if (bucket.arrivals <= Bucket::kSize) return std::nullopt;
    }
  }

  Added Add(Words key) { return Add(key, Hash(key)); }
  [[gnu::always_inline]] Added Add(Words key, uint64_t hash) {
    if (const std::optional<Id> id = Find(key, hash)) return {*id, false};
    return {Insert(key, hash), true};
  }

  // Valid until the next addition.
  Words operator[](Id id) const {
    if (width_ != 0) return {&words_[id * width_], width_};
    return {words_.begin() + starts_[id], words_.begin() + starts_[id + 1]};
  }
  Id size() const { return size_; }

 private:
  static constexpr uint64_t kMultiplier = 0x9e3779b97f4a7c15;
  static constexpr uint64_t kSalt = 0x2545f4914f6cdd1d;

  // One cache line, which is searched without a branch.
  struct Bucket {
    static constexpr uint32_t kSize = 12;

    // A bit for each place that has this tag.
    uint32_t Matching(uint8_t tag) const {
      uint64_t first = 0;
      uint32_t rest = 0;
      std::memcpy(&first, tags.data(), sizeof(first));
      std::memcpy(&rest, tags.data() + sizeof(first), sizeof(rest));
      return BytesEqualTo(tag, first) | BytesEqualTo(tag, rest) << 8;
    }
    static uint32_t BytesEqualTo(uint8_t tag, uint64_t bytes) {
      constexpr uint64_t kLowBits = 0x7f7f7f7f7f7f7f7f;
      const uint64_t unlike = bytes ^ 0x0101010101010101 * uint64_t{tag};
      const uint64_t top_bits = ~(((unlike & kLowBits) + kLowBits) | unlike | kLowBits);
      return static_cast<uint32_t>(top_bits * 0x0002040810204081 >> 56);
    }

    std::array<uint8_t, kSize> tags;  // Of the hash, and 0 for a place that is free.
    uint32_t arrivals;                // Those beyond kSize went on to the next bucket.
    std::array<Id, kSize> ids;
  };

  static uint8_t TagOf(uint64_t hash) {
    return std::max<uint8_t>(static_cast<uint8_t>(hash >> 24), 1);
  }
  size_t Home(uint64_t hash) const { return (hash >> 32) * buckets_.size() >> 32; }
  size_t After(size_t place) const { return place + 1 == buckets_.size() ? 0 : place + 1; }

  Id Insert(Words key, uint64_t hash);
  template <bool kIsShared>
  void PutInBucket(uint64_t hash, Id id);
  void Grow();
  void Refill(size_t first, size_t end);

  size_t width_;
  Id size_ = 0;
  Array<Bucket> buckets_;
  Array<uint64_t> words_;
  Array<size_t> starts_;  // Where each key begins in words_, if widths vary.
};

}  // namespace zermelo
