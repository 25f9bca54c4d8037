#include "core/query/settings.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/rules/formula.h"

namespace zermelo {

size_t CountItems(const Datum& value) {
  size_t items = value.items.size() + (value.number.heap_bytes() + value.text.size()) / 64;
  for (const Datum& item : value.items) items += CountItems(item);
  return items;
}

Settings ReadSettings(const Outline& outline, std::span<const Setting> typed, Budget& budget) {
  RefuseRepeats(typed);
  NamedData values;
  std::vector<Variable> earlier;
  size_t items = 0;
  Settings settings;
  for (const Setting& setting : typed) {
    const auto [role, variable] = FindSettable(outline, setting.name);
    if (role == Role::kUnknown) RefuseName(outline, setting.name);
    if (variable.type != DatumType{Datum::Kind::kText} && SplitRange(setting).size() > 1) {
      throw Error(Reason::kBadSetting,
                  fmt::format("{} is given a range, which only `sweep` takes", setting.name));
    }
    Datum value;
    try {
      value = EvaluateSetting(variable, setting.value, values, budget);
    } catch (const Error& error) {
      if (!error.ran_out()) RefuseUnsetName(outline, typed, earlier, setting.value, budget);
      throw;
    }
    RefuseTooManyItems(items += CountItems(value));
    if (role == Role::kTurn) settings.turn = ToTurn(value);
    values[setting.name] = std::move(value);
    earlier.push_back(variable);
  }
  for (auto& [name, value] : values) {
    const Role role = FindSettable(outline, name).role;
    if (role == Role::kTurn) continue;
    (role == Role::kField ? settings.fields : settings.parameters)[name] = std::move(value);
  }
  return settings;
}

std::vector<std::string> SplitRange(const Setting& setting) {
  const std::string& text = setting.value;
  std::vector<std::string> parts;
  size_t start = 0;
  int depth = 0;
  char quote = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (quote != 0) {
      if (c == '\\') ++i;
      if (c == quote) quote = 0;
    } else if (c == '"' || c == '\'') {
      quote = c;
    } else if (c == '(' || c == '[' || c == '{') {
      ++depth;
    } else if (c == ')' || c == ']' || c == '}') {
      --depth;
    } else if (c == '.' && text[i + 1] == '.') {
      if (depth > 0) {
        throw Error(Reason::kBadSetting,
                    fmt::format("{0} cannot have a range inside brackets; `sweep` a new name and "
                                "use that, as in k=1..9 '{0}=[k, 2]'",
                                setting.name));
      }
      parts.push_back(text.substr(start, i - start));
      start = ++i + 1;
    }
  }
  parts.push_back(text.substr(start));
  return parts;
}

void RefuseTooManyItems(size_t items) {
  if (items <= kMostSettingItems) return;
  throw Error(Reason::kLimitPassed,
              fmt::format("the settings hold more than {} items together, which is the limit",
                          kMostSettingItems));
}

void RefuseUnsetName(const Outline& outline, std::span<const Setting> typed,
                     std::vector<Variable> earlier, const std::string& text, Budget& budget) {
  const size_t known = earlier.size();
  std::vector<Variable> all = std::move(earlier);
  const auto declare = [&](const std::string& name) {
    if (std::ranges::count(all, name, &Variable::name) > 0) return;
    all.push_back(FindSettable(outline, name).variable);
  };
  for (const Variable& parameter : outline.parameters) declare(parameter.name);
  for (const Variable& field : outline.fields) declare(field.name);
  for (const Setting& setting : typed) declare(setting.name);
  declare("turn");
  std::optional<Formula> formula;
  try {
    formula.emplace("", text, all, nullptr, budget);
  } catch (const Error&) {
    return;  // It has some other fault.
  }
  for (const Variable& unset : std::span(all).subspan(known)) {
    if (!formula->Uses(unset.name)) continue;
    throw Error(Reason::kBadSetting,
                fmt::format("{0} uses {1}, but a value may use only the names set before it; "
                            "put {1}=... first",
                            Quote(text), unset.name));
  }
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
  names.reserve(outline.parameters.size() + outline.fields.size() + 1);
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
