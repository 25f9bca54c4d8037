#include "core/query/settings.h"

#include <fmt/core.h>

#include <string>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/rules/formula.h"

namespace zermelo {

Settings ReadSettings(const Outline& outline, std::span<const Setting> typed, Budget& budget) {
  RefuseRepeats(typed);
  Settings settings;
  NamedData earlier;
  for (const Setting& setting : typed) {
    const auto [role, variable] = FindSettable(outline, setting.name);
    if (role == Role::kUnknown) RefuseName(outline, setting.name);
    if (variable.type.leaf != Datum::Kind::kText && setting.value.find("..") != std::string::npos) {
      throw Error(Reason::kBadSetting,
                  fmt::format("{} is given a range, which only `sweep` takes", setting.name));
    }
    const Datum value = EvaluateSetting(variable, setting.value, earlier, budget);
    earlier[setting.name] = value;
    if (role == Role::kTurn) {
      settings.turn = ToTurn(value);
    } else {
      (role == Role::kField ? settings.fields : settings.parameters)[setting.name] = value;
    }
  }
  return settings;
}

Settable FindSettable(const Outline& outline, const std::string& name) {
  for (const Variable& parameter : outline.parameters) {
    if (parameter.name == name) return {Role::kParameter, parameter};
  }
  for (const Variable& field : outline.fields) {
    if (field.name == name) return {Role::kField, field};
  }
  return {name == "turn" ? Role::kTurn : Role::kUnknown, {name}};
}

void RefuseName(const Outline& outline, const std::string& name) {
  std::vector<std::string> names;
  for (const Variable& parameter : outline.parameters) names.push_back(parameter.name);
  for (const Variable& field : outline.fields) names.push_back(field.name);
  names.emplace_back("turn");
  std::string help = DidYouMean(name, names);
  if (help.empty()) help = "; you can set " + JoinWords(names);
  throw Error(Reason::kBadSetting,
              fmt::format("{} has no parameter or field {}{}", outline.name, Quote(name), help));
}

void RefuseRepeats(std::span<const Setting> typed) {
  absl::flat_hash_set<std::string> seen;
  for (const Setting& setting : typed) {
    if (!seen.insert(setting.name).second) {
      throw Error(Reason::kBadSetting, fmt::format("{} is set twice", setting.name));
    }
  }
}

int ToTurn(const Datum& value) {
  if (value.number == 0 || value.number == 1) return value.number.sign();
  throw Error(Reason::kBadSetting, "turn must be 0 (the first player) or 1 (the second)");
}

}  // namespace zermelo
