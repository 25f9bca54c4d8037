#pragma once

#include <cstddef>
#include <initializer_list>
#include <new>
#include <span>
#include <vector>

#include "core/base/budget.h"
#include "core/base/pages.h"
#include "core/rules/ir/word.h"

namespace zermelo::rules {

// Where Objects live: a bump arena, charged to a Budget. Making one never moves another.
class Heap {
 public:
  // The words not yet given out. Native code takes them as New does.
  struct Room {
    Word* next = nullptr;
    Word* end = nullptr;
  };

  explicit Heap(Budget& budget) : budget_(&budget) {}

  // The items are for the caller to fill in. Throws Fault past kMostItems.
  Object& New(Object::Kind kind, size_t size) {
    constexpr size_t kHeaderWords = sizeof(Object) / sizeof(Word);
    Word* words = Allocate(size, kHeaderWords);
    return *new (words) Object{kind, Object::Access::kWritable,   false,
                               0,    static_cast<uint32_t>(size), words + kHeaderWords};
  }
  Word Copy(Object::Kind kind, std::span<const Word> items);

  // Makes room for `size` items in all.
  void Reserve(Object& list, size_t size);

  // Frees every object.
  void Clear() {
    if (chunks_.size() > 1 || taken_words_ > kLargestChunkWords) Shrink();
    room_.next = first_;
  }

  Room& room() { return room_; }
  size_t bytes() const { return taken_words_ * sizeof(Word); }
  bool wants_collection() const { return taken_words_ > collect_at_words_; }

  // Frees the objects that `roots` do not lead to, and moves the rest. If it throws, they are lost.
  void Collect(std::initializer_list<std::span<Word>> roots) { Move(roots, /*freeze=*/false); }

  // As Collect, and makes the survivors permanent. The heap must not be used again.
  void Freeze(std::span<Word> roots) { Move({roots}, /*freeze=*/true); }

 private:
  static constexpr size_t kLargestChunkWords = size_t{1} << 14;
  static constexpr size_t kLeastCollectedWords = size_t{1} << 17;

  Word* Allocate(size_t items, size_t extra = 0) {
    if (items >= kLargestChunkWords || items + extra > static_cast<size_t>(room_.end - room_.next))
        [[unlikely]] {
      AddChunk(items, extra);
    }
    Word* words = room_.next;
    room_.next += items + extra;
    return words;
  }
  void AddChunk(size_t items, size_t extra);
  void Shrink();
  void Move(std::initializer_list<std::span<Word>> roots, bool freeze);

  Budget* budget_;
  std::vector<Pages> chunks_;
  Word* first_ = nullptr;  // These two are in the last chunk.
  Room room_;
  size_t taken_words_ = 0;
  size_t collect_at_words_ = kLeastCollectedWords;
};

// Throws Fault if a list, a set or a string cannot have this many items.
void CheckItemCount(size_t count);

}  // namespace zermelo::rules
