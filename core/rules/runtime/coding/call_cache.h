#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "core/base/array.h"
#include "core/rules/runtime/coding/recent_calls.h"
#include "core/rules/runtime/hot/runtime.h"

namespace zermelo::rules {

// What functools.cache has found on one thread since the top level ran. Keys and results are kept
// as bits, so they outlive the heap. It must not outlive the permanent values that it has seen.
//
// It keeps to a share of the budget, which shrinks as the rest is used, and it empties itself when
// that is full or memory is refused.
class CallCache {
 public:
  explicit CallCache(Budget& budget);
  ~CallCache();
  CallCache(const CallCache&) = delete;
  CallCache& operator=(const CallCache&) = delete;

  // `memo` is the permanent dict that stands for the function. Gives a read-only copy of the
  // result, or kUnset.
  Word Find(Runtime& runtime, Word memo, Word key);
  // Gives what Find would from now on, or `result` itself if it cannot be kept.
  Word Keep(Runtime& runtime, Word memo, Word key, Word result);

  RecentCalls& recent() { return recent_; }

 private:
  // Makes an entry in `draft_`, with no result if that is kUnset. Returns false if it cannot.
  bool Draft(Runtime& runtime, Word memo, Word key, Word result);
  // Where the entry with this key is, or belongs. REQUIRES: there are slots.
  uint32_t& SlotOf(std::span<const uint64_t> key);
  void AddDraft();
  void ReviewShare();
  size_t bytes() const;
  void Empty();

  Budget& budget_;
  // Each entry is a word with the sizes of its key and its result, and then those two. A key begins
  // with its memo. A result that is no object is just its Word.
  Array<uint64_t> entries_;
  Array<uint32_t> slots_;  // Open addressing. Each is 0, or the index of a key in `entries_`.
  Array<uint64_t> draft_;
  size_t count_ = 0;
  size_t share_ = 0;  // In bytes.
  uint32_t calls_ = 0;
  RecentCalls recent_;
};

}  // namespace zermelo::rules
