// Containers whose memory is charged to a Budget, which must outlive them.

#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>
#include <vector>

#include "core/base/budget.h"
#include "core/base/pages.h"

namespace zermelo {

// A vector of plain data, for tables that may fill the machine.
template <typename T>
class Array {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  // The items start as zero bytes.
  explicit Array(Budget& budget, size_t size = 0) : pages_(budget), size_(size) {
    pages_.GrowTo(size * sizeof(T));
  }

  Budget& budget() const { return pages_.budget(); }
  size_t size() const { return size_; }
  size_t capacity() const { return pages_.size() / sizeof(T); }
  bool empty() const { return size_ == 0; }
  T* begin() { return static_cast<T*>(pages_.data()); }
  const T* begin() const { return static_cast<const T*>(pages_.data()); }
  T* end() { return begin() + size_; }
  const T* end() const { return begin() + size_; }
  T& operator[](size_t i) { return begin()[i]; }
  const T& operator[](size_t i) const { return begin()[i]; }
  T& back() { return end()[-1]; }

  // Makes sure that `count` more items can be added without throwing.
  void MakeRoom(size_t count) {
    if ((size_ + count) * sizeof(T) > pages_.size()) [[unlikely]] {
      pages_.GrowTo((size_ + count + size_ / 4 + 16) * sizeof(T));
    }
  }
  void push_back(T item) {
    MakeRoom(1);
    begin()[size_++] = item;
  }
  // `items` must lie outside this array.
  void Append(std::span<const T> items) {
    MakeRoom(items.size());
    T* next = end();
    size_ += items.size();
    for (const T& item : items) *next++ = item;
  }
  void Extend(size_t size, T filler) {
    while (size_ < size) push_back(filler);
  }
  // Takes no spare room. New items are zero bytes, unless they were once in use.
  void Resize(size_t size) {
    pages_.GrowTo(size * sizeof(T));
    size_ = size;
  }
  // `size` is at most the present one.
  void Truncate(size_t size) { size_ = size; }
  // Takes in items that have been written to the spare room. `size` is at most the capacity.
  void SetSize(size_t size) { size_ = size; }

 private:
  Pages pages_;
  size_t size_;
};

template <typename T>
struct ChargedAllocator {
  using value_type = T;

  // NOLINTNEXTLINE(google-explicit-constructor): lets a container be built from a Budget.
  ChargedAllocator(Budget& charged) : budget(&charged) {}
  template <typename U>
  // NOLINTNEXTLINE(google-explicit-constructor): the standard requires it.
  ChargedAllocator(const ChargedAllocator<U>& other) : budget(other.budget) {}

  T* allocate(size_t count) {
    budget->Charge(count * sizeof(T));
    return std::allocator<T>().allocate(count);
  }
  void deallocate(T* items, size_t count) {
    std::allocator<T>().deallocate(items, count);
    budget->Release(count * sizeof(T));
  }
  bool operator==(const ChargedAllocator&) const = default;

  Budget* budget;
};

// A vector of anything. What its items own in turn is not charged: use a MemoryCharge for that.
template <typename T>
using ChargedVector = std::vector<T, ChargedAllocator<T>>;

}  // namespace zermelo
