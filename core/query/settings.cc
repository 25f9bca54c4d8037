#include "core/query/settings.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_join.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/query/spelling.h"
#include "core/rules/formula.h"

namespace zermelo {

size_t CountItems(const Datum& value) {
  size_t items = value.items.size() + (value.number.heap_bytes() + value.text.size()) / 64;
  for (const Datum& item : value.items) items += CountItems(item);
  return items;
}

void Settings::Add(Role role, const std::string& name, Datum value) {
  if (role == Role::kTurn) {
    turn = ToTurn(value);
  } else if (role != Role::kUnknown) {
    (role == Role::kField ? fields : parameters)[name] = std::move(value);
  }
}

Settings ReadSettings(const Outline& outline, std::span<const Setting> typed, Budget& budget) {
  RefuseRepeats(typed);
  NamedData values;
  std::vector<Variable> earlier;
  size_t items = 0;
  for (const Setting& setting : typed) {
    const auto [role, variable] = FindSettable(outline, setting.name);
    if (role == Role::kUnknown) RefuseName(outline, setting.name);
    const bool is_text = variable.type == DatumType{Datum::Kind::kText};
    const std::vector<std::string> texts =
        is_text ? std::vector{setting.value} : ExpressionsOf(outline, typed, setting);
    if (texts.size() > 1) {
      throw Error(Reason::kBadSetting,
                  fmt::format("{} is given a range, which only `sweep` takes", setting.name));
    }
    if (is_text) RefuseTextAsExpression(outline, setting, earlier, budget);
    // Such a name would not fail, but be taken for an enum's member.
    if (variable.type.is_dynamic()) RefuseUnsetName(outline, typed, earlier, texts[0], budget);
    Datum value;
    try {
      value = EvaluateSetting(variable, texts[0], values, budget);
    } catch (const Error& error) {
      if (error.reason() != Reason::kBadSetting) throw;
      RefuseUnsetName(outline, typed, earlier, texts[0], budget);
      RefuseNameOfFile(outline, variable, texts[0], earlier, budget);
      throw;
    }
    RefuseTooManyItems(items += CountItems(value));
    values[setting.name] = std::move(value);
    earlier.push_back(variable);
  }
  Settings settings;
  for (auto& [name, value] : values) {
    settings.Add(FindSettable(outline, name).role, name, std::move(value));
  }
  return settings;
}

void RefuseTooManyItems(size_t items) {
  if (items <= kMostSettingItems) return;
  throw Error(Reason::kLimitPassed,
              fmt::format("the settings hold more than {} items together, which is the limit",
                          kMostSettingItems));
}

void RefuseTextAsExpression(const Outline& outline, const Setting& setting,
                            const std::vector<Variable>& earlier, Budget& budget) {
  const bool is_new_name = std::ranges::count(earlier, setting.value, &Variable::name) > 0 &&
                           FindSettable(outline, setting.value).role == Role::kUnknown;
  if (!is_new_name && setting.value.find_first_of("'\"(") == std::string::npos) return;
  std::optional<Formula> formula;
  try {
    formula.emplace("", setting.value, FormulaScope{earlier}, FormulaUse(), budget);
  } catch (const Error& error) {
    if (error.ran_out()) throw;
    return;
  }
  for (const Variable& used : earlier) {
    if (!formula->Uses(used.name)) continue;
    throw Error(Reason::kBadSetting,
                fmt::format("{0} is text, which is taken as it stands, so it cannot use {1}; work "
                            "{0} out in the file from a parameter",
                            setting.name, used.name));
  }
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
    formula.emplace("", text, FormulaScope{all}, FormulaUse{.is_dynamic = true}, budget);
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
    if (seen.insert(setting.name).second) continue;
    std::vector<std::string> values;
    for (const Setting& other : typed) {
      if (other.name == setting.name) values.push_back(other.value);
    }
    std::string message = fmt::format("{} is set twice", setting.name);
    if (typed[&setting - typed.data() - 1].name == setting.name) {
      message += fmt::format(
          "; if the shell has expanded braces, write the list '{0}=[{1}]' in quotes, or the range "
          "{0}=a..b",
          setting.name, CutShort(absl::StrJoin(values, ", "), 60));
    }
    throw Error(Reason::kBadSetting, message);
  }
}

int ToTurn(const Datum& value) {
  if (value.number == 0 || value.number == 1) return value.number.sign();
  throw Error(Reason::kBadSetting,
              "turn must be 0 (the first player) or 1 (the second); first and second also work");
}

}  // namespace zermelo
