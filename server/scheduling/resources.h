#pragma once

#include <optional>
#include <string>

#include "core/base/budget.h"
#include "core/tables/files/table_store.h"
#include "server/scheduling/limits.h"
#include "zermelo/v1/query.pb.h"

namespace zermelo::server {

// What a server's questions share, and how much of it each may have.
class SharedResources {
 public:
  // Tables are kept under `data_dir`, unless it is empty. Scratch files go there too if it exists
  // and can be written, and otherwise in $TMPDIR or /var/tmp, as /tmp is often in memory.
  SharedResources(const std::string& data_dir, const Limits& limits);

  // What a question that asks for `budget` may use.
  Allowance AllowanceFor(const v1::Budget& budget, MemoryPool& memory);

 private:
  const Limits limits_;
  Disk disk_;
  std::optional<TableStore> tables_;
};

}  // namespace zermelo::server
