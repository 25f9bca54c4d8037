#pragma once

#include <cstddef>
#include <cstdint>

#include "core/base/array.h"
#include "core/engines/graph/edges.h"

namespace zermelo {

// The moves of positions 0, 1, 2, ..., at four bytes each and as few as their points need.
class EdgeStore {
 public:
  EdgeStore(bool is_scored, Budget& budget);

  // Adds the next positions. Gives false, and adds nothing, if they would make it too large: beyond
  // a third of the memory that there is for it, or beyond 16 GB.
  bool Append(const Edges& edges);
  // Thread-safe.
  void Read(IdList ids, Edges& edges) const;

  size_t bytes() const { return cells_.size() * sizeof(uint32_t); }
  size_t cells_per_position() const { return cells_.size() / (starts_.size() + 1) + 1; }

 private:
  bool is_scored_;
  Array<uint32_t> starts_;  // Of each position's record.
  Array<uint32_t> cells_;
  Array<uint64_t> big_scores_;
};

}  // namespace zermelo
