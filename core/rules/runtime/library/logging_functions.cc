// The modules logging and pprint, which do nothing, like print.

#include <array>
#include <span>
#include <string_view>

#include "core/rules/runtime/library/library.h"
#include "core/rules/runtime/objects.h"

namespace zermelo::rules {
namespace {

constexpr Builtin Silent(std::string_view name, std::string_view parameters = "*given, **named") {
  return {name, parameters, [](Runtime&, Builtin::Arguments) { return kNone; }};
}

}  // namespace

std::span<const Builtin> LoggingFunctions() {
  constexpr std::string_view kMethod = "self, *given, **named";
  static constexpr auto kTable = std::to_array<Builtin>({
      {"_logging_getLogger", "name?",
       [](Runtime& runtime, Builtin::Arguments) { return NewRecord(runtime, Class::kLogger, {}); }},
      {"Logger.isEnabledFor", "self, level", [](Runtime&, Builtin::Arguments) { return kFalse; }},
      Silent("Logger.setLevel", kMethod),
      Silent("Logger.debug", kMethod),
      Silent("Logger.info", kMethod),
      Silent("Logger.warning", kMethod),
      Silent("Logger.error", kMethod),
      Silent("_logging_basicConfig"),
      Silent("_logging_debug"),
      Silent("_logging_info"),
      Silent("_logging_warning"),
      Silent("_logging_error"),
      Silent("_pprint_pprint"),
  });
  return kTable;
}

}  // namespace zermelo::rules
