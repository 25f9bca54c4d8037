#pragma once

#include <cstddef>
#include <utility>

#include "core/base/budget.h"

namespace zermelo {

// Zero-filled bytes, charged to a budget. A large run is mapped straight from the system, on huge
// pages if it has any: it grows without being held twice, and goes back as soon as it is freed.
class Pages {
 public:
  explicit Pages(Budget& budget) : budget_(&budget) {}
  Pages(Pages&& other) noexcept : budget_(other.budget_) { Swap(other); }
  Pages& operator=(Pages&& other) noexcept {
    Swap(other);
    return *this;
  }
  ~Pages();

  // Keeps the contents, though they may move. Nothing changes if it throws.
  void GrowTo(size_t bytes);

  Budget& budget() const { return *budget_; }
  void* data() const { return data_; }
  size_t size() const { return size_; }

 private:
  void Swap(Pages& other) noexcept {
    std::swap(budget_, other.budget_);
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
  }

  Budget* budget_;
  void* data_ = nullptr;
  size_t size_ = 0;
};

}  // namespace zermelo
