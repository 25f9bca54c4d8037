#include "core/query/settings.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "core/base/error.h"
#include "core/base/text.h"

namespace zermelo {
namespace {

std::optional<Datum> ReadSet(const std::string& text) {
  if (text == "set()") return Datum::Collection(Datum::Kind::kSet, {});
  if (text.size() < 2 || (text.front() != '{' && text.front() != '[')) return std::nullopt;
  if (text.back() != (text.front() == '{' ? '}' : ']')) return std::nullopt;
  std::vector<Datum> items;
  for (const absl::string_view item :
       absl::StrSplit(text.substr(1, text.size() - 2), ',', absl::SkipWhitespace())) {
    const std::optional<Integer> number =
        Integer::Parse(std::string(absl::StripAsciiWhitespace(item)));
    if (!number) return std::nullopt;
    items.push_back(Datum::Int(*number));
  }
  std::ranges::sort(items, {}, &Datum::number);
  items.erase(std::unique(items.begin(), items.end()), items.end());
  return Datum::Collection(Datum::Kind::kSet, std::move(items));
}

Datum ReadValue(const Setting& setting, const DatumType& type, Budget& /*budget*/) {
  std::optional<Datum> value;
  if (type.leaf == Datum::Kind::kSet) {
    value = ReadSet(setting.value);
  } else if (const std::optional<Integer> number = Integer::Parse(setting.value)) {
    value = Datum::Int(*number);
  }
  if (value) return *value;
  throw Error(Reason::kBadSetting, fmt::format("{} must be of type {}, not {}", setting.name,
                                               type.ToString(), Quote(setting.value)));
}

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
    if (const Variable* parameter = Find(outline.parameters, setting.name)) {
      settings.parameters[setting.name] = ReadValue(setting, parameter->type, budget);
    } else if (const Variable* field = Find(outline.fields, setting.name)) {
      settings.fields[setting.name] = ReadValue(setting, field->type, budget);
    } else if (setting.name == "turn") {
      const Integer turn = ReadValue(setting, {}, budget).number;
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
