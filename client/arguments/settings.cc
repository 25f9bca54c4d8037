#include "client/arguments/settings.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "client/arguments/values.h"
#include "client/error.h"
#include "proto/wire/secrets.h"

namespace zermelo::client {
namespace {

bool IsIdentifier(const std::string& word) {
  return !word.empty() && !absl::ascii_isdigit(word[0]) &&
         std::ranges::all_of(word, [](char c) { return absl::ascii_isalnum(c) || c == '_'; });
}

bool IsSetting(const std::string& word) {
  const size_t equals = word.find('=');
  return equals != std::string::npos && equals > 0 && word.find_first_of("<>!") > equals;
}

// The value, if it cannot be a secret.
std::string Shown(const std::string& value, const char* otherwise = "VALUE") {
  constexpr size_t kLongestNumber = 4;
  const std::vector<std::string> numbers =
      absl::StrSplit(value, absl::ByAnyChar("[]{}(), .-"), absl::SkipEmpty());
  const auto is_plain = [](const std::string& number) {
    return number.size() <= kLongestNumber && std::ranges::all_of(number, absl::ascii_isdigit);
  };
  return !numbers.empty() && std::ranges::all_of(numbers, is_plain) ? value : otherwise;
}

// `words[stray]` is the first that is no setting.
std::string ExplainStrayWord(std::span<const std::string> words, size_t stray) {
  const std::string before = stray > 0 ? words[stray - 1] : "";
  const std::string name = before.substr(0, before.find('='));
  size_t end = stray + 1;
  while (end < words.size() && !IsSetting(words[end])) ++end;
  const std::span<const std::string> rest = words.subspan(stray, end - stray);
  const std::string joined = absl::StrJoin(rest, "");

  if (before.ends_with('=')) {
    return fmt::format("a setting has no spaces; write {}{}", before, Shown(joined));
  }
  if (rest.size() > 1 && IsIdentifier(rest[0]) && rest[1].starts_with('=') &&
      !rest[1].starts_with("==")) {
    return fmt::format("a setting has no spaces; write {}={}", rest[0],
                       Shown(joined.substr(rest[0].size() + 1)));
  }
  const std::string value = before.substr(std::min(name.size() + 1, before.size()));
  if (value.ends_with(',') || value.find_first_of("[{(") == 0) {
    return fmt::format(
        "the shell has split the value of {0} at its spaces; put it in quotes: '{0}={1}'", name,
        Shown(value + ' ' + absl::StrJoin(rest, " "), "[1, 2, 3]"));
  }
  if (rest[0].find_first_of("=!<>%+*") == 0 || rest[0] == "and" || rest[0] == "in") {
    return "the shell has split an expression at its spaces; put it in quotes, as in --where "
           "'winner == SECOND'";
  }
  const std::string shown = Shown(rest[0], "");
  return fmt::format(
      "expected name=value after the game{}. Write a number without spaces, a list as 'name=[1, "
      "2]', "
      "and moves as --after 1,2",
      shown.empty() ? ", but a word has no '='" : fmt::format(", not '{}'", shown));
}

}  // namespace

std::vector<v1::Setting> ParseSettings(const std::vector<std::string>& words) {
  std::vector<v1::Setting> settings;
  for (const std::string& word : words) {
    if (!IsSetting(word)) throw Error(Exit::kBadInput, ExplainStrayWord(words, settings.size()));
    const size_t equals = RequireUtf8(word).find('=');
    settings.emplace_back().set_name(word.substr(0, equals));
    settings.back().set_value(word.substr(equals + 1));
  }
  return settings;
}

std::string AdviceOnOption(const std::string& option, const std::vector<std::string>& arguments) {
  const size_t equals = option.find('=');
  const std::string flag = option.substr(0, equals);
  const std::string name = flag.substr(std::min(flag.find_first_not_of('-'), flag.size()));
  if (!IsIdentifier(name) || wire::OptionName(flag) != flag) return "";
  const auto found = std::ranges::find(arguments, option);
  std::string value = arguments.end() - found > 1 ? found[1] : "";
  if (equals != std::string::npos) value = option.substr(equals + 1);
  return fmt::format("\nA parameter or a field is set without dashes: {}={}", name, Shown(value));
}

}  // namespace zermelo::client
