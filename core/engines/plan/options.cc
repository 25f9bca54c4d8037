#include "core/engines/plan/options.h"

#include <fmt/core.h>

#include <cstdlib>
#include <string_view>

#include "core/base/error.h"
#include "core/base/text.h"

namespace zermelo {

PlanOptions PlanOptions::FromEnvironment() {
  static const PlanOptions kChosen = []() -> PlanOptions {
    // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing changes the environment.
    const char* setting = std::getenv("ZERMELO_ENGINE");
    const std::string_view name = setting == nullptr ? "" : setting;
    if (name.empty() || name == "auto") return {};
    if (name == "search") return {.arrays = Arrays::kNever};
    if (name == "array") return {.arrays = Arrays::kAlways};
    if (name == "widening") return {.widening = Widening::kAlone};
    if (name == "no-widening") return {.widening = Widening::kNoShare};
    throw Error(
        Reason::kBadRequest,
        fmt::format("ZERMELO_ENGINE must be auto, search, array, widening or no-widening, not {}",
                    Quote(name)));
  }();
  return kChosen;
}

}  // namespace zermelo
