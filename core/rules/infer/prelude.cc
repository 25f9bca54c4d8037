#include "core/rules/infer/prelude.h"

#include <fmt/core.h>

namespace zermelo::rules::infer {

const Module& Prelude() {
  static const Module& prelude = *new Module(
      "prelude",
      fmt::format("{}{}{}{}", BuiltinsText(), MethodsText(), ItertoolsText(), ModulesText()),
      Reason::kBadRules);
  return prelude;
}

}  // namespace zermelo::rules::infer
