#include "core/rules/native/mode.h"

#include <fmt/core.h>

#include <cstdlib>
#include <string_view>

#include "core/base/error.h"
#include "core/base/text.h"

namespace zermelo::rules {

NativeMode ChosenNativeMode() {
  static const NativeMode kChosen = [] {
    // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing changes the environment.
    const char* setting = std::getenv("ZERMELO_NATIVE");
    const std::string_view name = setting == nullptr ? "" : setting;
    if (name.empty() || name == "auto") return NativeMode::kAuto;
    if (name == "never") return NativeMode::kNever;
    if (name == "always") return NativeMode::kAlways;
    throw Error(Reason::kBadRequest,
                fmt::format("ZERMELO_NATIVE must be auto, never or always, not {}", Quote(name)));
  }();
  return kChosen;
}

}  // namespace zermelo::rules
