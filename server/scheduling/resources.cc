#include "server/scheduling/resources.h"

#include <cstdlib>
#include <filesystem>

namespace zermelo::server {
namespace {

std::string TemporaryDirectory() {
  const char* chosen = std::getenv("TMPDIR");  // NOLINT(concurrency-mt-unsafe): nothing sets any.
  return chosen != nullptr && *chosen != '\0' ? chosen : "/var/tmp";
}

}  // namespace

SharedResources::SharedResources(const std::string& data_dir, const Limits& limits)
    : limits_(limits), disk_{data_dir, TemporaryDirectory(), MemoryPool(limits.disk_bytes)} {
  if (!data_dir.empty()) tables_.emplace(std::filesystem::path(data_dir) / "tables");
}

Allowance SharedResources::AllowanceFor(const v1::Budget& budget, MemoryPool& memory) {
  return {.memory_bytes = Capped(budget.memory_bytes(), limits_.memory_bytes),
          .threads = static_cast<int>(Capped(budget.threads(), limits_.threads)),
          .shared_memory = &memory,
          .disk = &disk_,
          .disk_bytes = Capped(budget.disk_bytes(), limits_.disk_bytes),
          .tables = tables_ ? &*tables_ : nullptr};
}

}  // namespace zermelo::server
