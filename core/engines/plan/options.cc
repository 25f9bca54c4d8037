#include "core/engines/plan/options.h"

#include <fmt/core.h>

#include <cstdlib>
#include <string_view>

#include "core/base/error.h"
#include "core/base/text.h"

namespace zermelo {

PlanOptions PlanOptions::FromEnvironment() {
  static const Arrays kChosen = [] {
    // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing changes the environment.
    const char* setting = std::getenv("ZERMELO_ENGINE");
    const std::string_view name = setting == nullptr ? "" : setting;
    if (name.empty() || name == "auto") return Arrays::kIfQuicker;
    if (name == "search") return Arrays::kNever;
    if (name == "array") return Arrays::kAlways;
    throw Error(Reason::kBadRequest,
                fmt::format("ZERMELO_ENGINE must be auto, search or array, not {}", Quote(name)));
  }();
  return {.arrays = kChosen};
}

}  // namespace zermelo
