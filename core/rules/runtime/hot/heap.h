#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <new>
#include <span>
#include <vector>

#include "core/rules/ir/word.h"
#include "core/rules/runtime/hot/effects.h"

namespace zermelo {
class Budget;
class Pages;
}  // namespace zermelo

namespace zermelo::rules {

class Heap;

// In bitcode, Heap::Allocate is this opaque call until the code has been optimised, so that LLVM
// knows new objects to be distinct.
[[gnu::malloc, gnu::returns_nonnull]] ZERMELO_TOUCHES_NOTHING Word* OpaqueAllocate(Heap& heap,
                                                                                   size_t items);

// Where Objects live: a bump arena, charged to a Budget. Making one never moves another.
class Heap {
 public:
  // Past `most_bytes` it throws Bailed.
  explicit Heap(Budget& budget, size_t most_bytes = SIZE_MAX);
  Heap(Heap&& other) noexcept;
  Heap& operator=(Heap&& other) noexcept;
  ~Heap();

  // The items are for the caller to fill in, and there is room for `capacity` of them if that is
  // given. Throws Fault past kMostItems.
  Object& New(Object::Kind kind, size_t size) { return New(kind, size, size); }
  Object& New(Object::Kind kind, size_t size, size_t capacity) {
#ifdef ZERMELO_BITCODE
    Word* words = OpaqueAllocate(*this, capacity);
#else
    Word* words = Allocate(capacity);
#endif
    return *new (words) Object{kind, Object::Access::kWritable,   Class::kObject,
                               0,    static_cast<uint32_t>(size), words + kHeaderWords};
  }
  Object& Copy(Object::Kind kind, std::span<const Word> items) {
    Object& copy = New(kind, items.size());
    CopyWords(items, copy.items);
    return copy;
  }

  // Room for the header of an object and its items.
  Word* Allocate(size_t items) {
    if (items >= kLargestChunkWords || items + kHeaderWords > static_cast<size_t>(end_ - next_))
        [[unlikely]] {
      AddChunk(items);
    }
    Word* words = next_;
    next_ += items + kHeaderWords;
    return words;
  }

  // Makes room for `size` items in all.
  void Reserve(Object& list, size_t size);

  // Frees every object.
  void Clear() {
    if (has_outgrown_chunk_) Shrink();
    next_ = first_;
  }

  bool wants_collection() const { return taken_words_ > collect_at_words_; }

  // Frees the objects that `roots` do not lead to, and moves the rest. If it throws, they are lost.
  void Collect(std::initializer_list<std::span<Word>> roots) { Move(roots, /*freeze=*/false); }

  // As Collect, and makes the survivors permanent. The heap must not be used again. Gives those
  // that are functions.
  std::vector<Word> Freeze(std::span<Word> roots) { return Move({roots}, /*freeze=*/true); }

 private:
  static constexpr size_t kHeaderWords = sizeof(Object) / sizeof(Word);
  static constexpr size_t kLargestChunkWords = size_t{1} << 14;
  static constexpr size_t kLeastCollectedWords = size_t{1} << 17;

  [[gnu::cold]] void AddChunk(size_t items);
  void Shrink();
  std::vector<Word> Move(std::initializer_list<std::span<Word>> roots, bool freeze);

  Budget* budget_;
  size_t most_bytes_;
  std::vector<Pages> chunks_;
  Word* first_ = nullptr;  // These three are in the last chunk.
  Word* next_ = nullptr;
  Word* end_ = nullptr;
  size_t taken_words_ = 0;
  size_t collect_at_words_ = kLeastCollectedWords;
  bool has_outgrown_chunk_ = false;  // There is more than one, or a huge one.
};

// Throws Fault if a list, a set or a string cannot have this many items.
void CheckItemCount(size_t count);

}  // namespace zermelo::rules
