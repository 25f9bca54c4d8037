#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "zermelo/cluster/v1/cluster.pb.h"

namespace zermelo::server {

// Where a job keeps the parts that its checkpoint does not cover yet. A plain call has none.
struct PartStorage {
  uint64_t cells_done = 0;  // At the checkpoint that the job starts from.
  std::vector<cluster::v1::Part> parts;
  // Stores the first and then forgets those numbered in the second, and gives the cells at the
  // job's stored checkpoint. Throws Refusal, having changed nothing.
  std::function<uint64_t(std::span<const cluster::v1::Part>, std::span<const uint64_t>)> save;
};

}  // namespace zermelo::server
