#include "core/rules/runtime/coding/call_cache.h"

#include <algorithm>
#include <atomic>
#include <utility>

#include "core/base/error.h"
#include "core/rules/runtime/coding/value_coding.h"
#include "core/rules/runtime/hot/bits.h"

namespace zermelo::rules {
namespace {

// The first word of a result that is an object, whose bits follow.
constexpr Word kCodedResult = 1;

// The cells of a sweep share a limit, but each has a budget that counts only its own threads.
std::atomic<size_t> live_call_caches = 0;

size_t CachedKeySize(uint64_t header) { return header & LowBits(32); }
size_t CachedResultSize(uint64_t header) { return header >> 32; }

// A copy of the bits is read, since a __hash__ that decoding runs may change the cache.
Word CachedResult(Runtime& runtime, const uint64_t* entry) {
  const uint64_t* result = entry + 1 + CachedKeySize(*entry);
  if (*result != kCodedResult) return *result;
  const Object& copy =
      runtime.heap.Copy(Object::Kind::kBigInt, {result + 1, CachedResultSize(*entry) - 1});
  BitReader in = {copy.items, 0};
  return Decode(runtime, in);
}

}  // namespace

CallCache::CallCache(Budget& budget)
    : budget_(budget), entries_(budget), slots_(budget), draft_(budget) {
  ++live_call_caches;
  ReviewShare();
}

CallCache::~CallCache() { --live_call_caches; }

Word CallCache::Find(Runtime& runtime, Word memo, Word key) {
  constexpr uint32_t kCallsPerReview = 256;
  if (++calls_ % kCallsPerReview == 0) ReviewShare();
  if (count_ == 0 || !Draft(runtime, memo, key, kUnset)) return kUnset;
  const uint32_t slot = SlotOf({&draft_[1], CachedKeySize(draft_[0])});
  return slot == 0 ? kUnset : CachedResult(runtime, &entries_[slot - 1]);
}

Word CallCache::Keep(Runtime& runtime, Word memo, Word key, Word result) {
  if (!Draft(runtime, memo, key, result)) return result;
  try {
    AddDraft();
  } catch (const Error& error) {
    if (error.reason() != Reason::kOutOfMemory) throw;
    Empty();
  }
  return CachedResult(runtime, draft_.begin());
}

bool CallCache::Draft(Runtime& runtime, Word memo, Word key, Word result) {
  // A word of bits may decode to 16 words or more.
  const size_t most_words = std::clamp<size_t>(share_ / 256, 64, size_t{1} << 17);
  try {
    draft_.Truncate(0);
    WordBuffer buffer(draft_);
    BitAppender out = {&buffer, 1, 0, 0};
    out.Put(memo, 64);
    if (!EncodeKey(runtime, key, most_words, out)) return false;
    const size_t key_end = out.Finish();
    out = {&buffer, key_end, 0, 0};
    if (result != kUnset) out.Put(IsObject(result) ? kCodedResult : result, 64);
    if (IsObject(result) && !EncodeExactly(runtime, result, most_words, out)) return false;
    draft_.SetSize(out.Finish());
    draft_[0] = (draft_.size() - key_end) << 32 | (key_end - 1);
    return true;
  } catch (const Error& error) {
    if (error.reason() != Reason::kOutOfMemory) throw;
    Empty();
    return false;
  }
}

uint32_t& CallCache::SlotOf(std::span<const uint64_t> key) {
  uint64_t hash = 0;
  for (const uint64_t word : key) {
    hash = (hash ^ word) * 0x9e37'79b9'7f4a'7c15;
    hash ^= hash >> 32;
  }
  for (hash = hash * 0x9e37'79b9'7f4a'7c15 >> 32;; ++hash) {
    uint32_t& slot = slots_[hash & (slots_.size() - 1)];
    if (slot == 0) return slot;
    if (CachedKeySize(entries_[slot - 1]) != key.size()) continue;
    if (std::ranges::mismatch(key, std::span(&entries_[slot], key.size())).in1 == key.end()) {
      return slot;
    }
  }
}

void CallCache::AddDraft() {
  constexpr size_t kFewestSlots = 64;
  if (bytes() > share_) Empty();
  if (2 * count_ >= slots_.size()) {
    const Array<uint32_t> old =
        std::exchange(slots_, Array<uint32_t>(budget_, std::max(kFewestSlots, 2 * slots_.size())));
    for (const uint32_t slot : old) {
      if (slot != 0) SlotOf({&entries_[slot], CachedKeySize(entries_[slot - 1])}) = slot;
    }
  }
  uint32_t& slot = SlotOf({&draft_[1], CachedKeySize(draft_[0])});
  const auto key_index = static_cast<uint32_t>(entries_.size() + 1);
  entries_.Append({draft_.begin(), draft_.size()});
  if (std::exchange(slot, key_index) == 0) ++count_;
}

// A thread may have two. Together they get an eighth of the budget, or half of what is free if that
// is less.
void CallCache::ReviewShare() {
  constexpr size_t kMostBytes = size_t{1} << 30;
  const size_t caches = std::max(2 * static_cast<size_t>(budget_.threads()),
                                 live_call_caches.load(std::memory_order_relaxed));
  share_ = std::min({budget_.memory().limit() / 8 / caches,
                     budget_.memory_left() / 2 / caches + bytes() / 4, kMostBytes});
  if (bytes() > share_) Empty();
}

size_t CallCache::bytes() const {
  return entries_.capacity() * sizeof(uint64_t) + slots_.size() * sizeof(uint32_t);
}

void CallCache::Empty() {
  entries_ = Array<uint64_t>(budget_);
  slots_ = Array<uint32_t>(budget_);
  count_ = 0;
}

}  // namespace zermelo::rules
