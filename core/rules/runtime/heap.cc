// Objects are cut from chunks that double in size. Most calls from an engine end before the first
// chunk is full, and then the whole heap is reset at once. A long call is collected by copying:
// whatever the roots reach moves to a new heap, and leaves a forwarding address behind. The top
// level's values are copied in the same way, and marked permanent so that no later collection moves
// them.

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "core/base/array.h"
#include "core/rules/limits.h"
#include "core/rules/runtime/containers/split_sets.h"
#include "core/rules/runtime/hot/heap.h"
#include "core/rules/runtime/hot/runtime.h"
#include "core/rules/syntax/source.h"

namespace zermelo::rules {

void CheckItemCount(size_t count) {
  if (count <= kMostItems) return;
  throw Fault(
      fmt::format("this would pass the limit of {} items in a list, a set or a string", kMostItems),
      Reason::kLimitPassed);
}

Word* OpaqueAllocate(Heap& heap, size_t items) { return heap.Allocate(items); }

Heap::Heap(Budget& budget, size_t most_bytes) : budget_(&budget), most_bytes_(most_bytes) {}
Heap::Heap(Heap&& other) noexcept = default;
Heap& Heap::operator=(Heap&& other) noexcept = default;
Heap::~Heap() = default;

void Heap::Reserve(Object& list, size_t size) {
  if (size <= list.capacity()) return;
  const size_t capacity = std::bit_ceil(std::max<size_t>(size, 8));
  Word* items = Allocate(capacity);  // The room for a header goes unused.
  std::ranges::copy(list.span(), items);
  list.items = items;
  list.capacity_log2 = static_cast<uint8_t>(std::countr_zero(capacity));
}

void Heap::AddChunk(size_t items) {
  constexpr size_t kSmallestChunkWords = 120;
  CheckItemCount(items);
  budget_->Poll();
  BailUnless(taken_words_ * sizeof(Word) <= most_bytes_);
  const size_t words = std::max(
      items + kHeaderWords, std::clamp(2 * taken_words_, kSmallestChunkWords, kLargestChunkWords));
  Pages chunk(*budget_);
  chunk.GrowTo(words * sizeof(Word));
  first_ = next_ = static_cast<Word*>(chunks_.emplace_back(std::move(chunk)).data());
  end_ = first_ + words;
  taken_words_ += words;
  has_outgrown_chunk_ = chunks_.size() > 1 || words > kLargestChunkWords;
}

// Keeps the last chunk, which is likely to be enough for the next call, unless it is a huge one.
void Heap::Shrink() {
  if (std::cmp_greater(end_ - first_, kLargestChunkWords)) {
    *this = Heap(*budget_, most_bytes_);
    return;
  }
  chunks_.erase(chunks_.begin(), chunks_.end() - 1);
  taken_words_ = end_ - first_;
  collect_at_words_ = kLeastCollectedWords;
  has_outgrown_chunk_ = false;
}

std::vector<Word> Heap::Move(std::initializer_list<std::span<Word>> roots, bool freeze) {
  const Heap old = std::exchange(*this, Heap(*budget_, most_bytes_));
  Array<Object*> unscanned(*budget_);
  std::vector<Word> functions;
  const auto forward = [&](Word& word) {
    if (!IsObject(word) || ObjectOf(word).access == Object::Access::kPermanent) return;
    Object& object = ObjectOf(word);
    if (object.kind != Object::Kind::kMoved) {
      if (freeze) ObjectOf(Joined(word)).capacity_log2 = 0;
      Object& copy = New(object.kind, object.capacity());
      std::ranges::copy(object.span(), copy.items);
      object.items = copy.items;
      copy = object;
      if (freeze) copy.access = Object::Access::kPermanent;
      if (freeze && copy.kind == Object::Kind::kFunction) functions.push_back(WordOf(copy));
      if (copy.holds_values()) unscanned.push_back(&copy);
      object.kind = Object::Kind::kMoved;
      object.items = reinterpret_cast<Word*>(&copy);
    }
    word = WordOf(*reinterpret_cast<Object*>(object.items));
  };
  size_t root_words = 0;
  for (const std::span<Word> words : roots) {
    std::ranges::for_each(words, forward);
    root_words += words.size();
  }
  while (!unscanned.empty()) {
    const Object* object = unscanned.back();
    unscanned.Truncate(unscanned.size() - 1);
    std::ranges::for_each(object->span(), forward);
  }
  collect_at_words_ = 2 * taken_words_ + root_words + kLeastCollectedWords;
  return functions;
}

}  // namespace zermelo::rules
