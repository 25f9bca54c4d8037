#include "core/query/settings.h"

#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/rules/formula.h"

namespace zermelo {
namespace {

const Variable* Find(const std::vector<Variable>& variables, const std::string& name) {
  const auto found = std::ranges::find(variables, name, &Variable::name);
  return found == variables.end() ? nullptr : &*found;
}

[[noreturn]] void RefuseName(const Outline& outline, const std::string& name) {
  std::vector<std::string> names;
  for (const Variable& parameter : outline.parameters) names.push_back(parameter.name);
  for (const Variable& field : outline.fields) names.push_back(field.name);
  names.emplace_back("turn");
  std::string help = DidYouMean(name, names);
  if (help.empty()) help = "; you can set " + JoinWords(names);
  throw Error(Reason::kBadSetting,
              fmt::format("{} has no parameter or field {}{}", outline.name, Quote(name), help));
}

}  // namespace

Settings ReadSettings(const Outline& outline, std::span<const Setting> typed, Budget& budget) {
  Settings settings;
  absl::flat_hash_set<std::string> seen;
  for (const Setting& setting : typed) {
    if (!seen.insert(setting.name).second) {
      throw Error(Reason::kBadSetting, fmt::format("{} is set twice", setting.name));
    }
    const auto read = [&](const Variable& variable) {
      return EvaluateSetting(variable, setting.value, {}, budget);
    };
    if (const Variable* parameter = Find(outline.parameters, setting.name)) {
      settings.parameters[setting.name] = read(*parameter);
    } else if (const Variable* field = Find(outline.fields, setting.name)) {
      settings.fields[setting.name] = read(*field);
    } else if (setting.name == "turn") {
      const Integer turn = read({"turn"}).number;
      if (turn != 0 && turn != 1) {
        throw Error(Reason::kBadSetting, "turn must be 0 (the first player) or 1 (the second)");
      }
      settings.turn = turn.sign();
    } else {
      RefuseName(outline, setting.name);
    }
  }
  return settings;
}

}  // namespace zermelo
