#include "core/rules/ir/dump.h"

#include <fmt/core.h>

#include <atomic>
#include <cstdlib>
#include <fstream>

namespace zermelo::rules {

void DumpIr(std::string_view name, absl::FunctionRef<std::string()> text) {
  static std::atomic<int> files = 0;
  // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing changes the environment.
  const char* folder = std::getenv("ZERMELO_DUMP_IR");
  if (folder == nullptr || *folder == '\0') return;
  std::ofstream(fmt::format("{}/{:04}-{}", folder, ++files, name)) << text();
}

}  // namespace zermelo::rules
