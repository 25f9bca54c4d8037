#pragma once

#include <cstddef>

#include "core/query/tree.h"

namespace zermelo {

// Refuses a tree or a graph that is too large, by throwing Error.
class TreeLimits {
 public:
  // Both must outlive it.
  TreeLimits(const TreeOptions& options, Budget& budget) : options_(options), charge_(budget) {}

  // For a node after so many.
  void RequireRoom(size_t count) const;
  void Charge(const TreeNode& node);

 private:
  const TreeOptions& options_;
  MemoryCharge charge_;
  size_t text_bytes_ = 0;
};

}  // namespace zermelo
