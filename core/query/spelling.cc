#include "core/query/spelling.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/query/settings.h"

namespace zermelo {
namespace {

bool IsDigits(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, absl::ascii_isdigit);
}

bool IsPlainWord(std::string_view text) {
  return !text.empty() && !absl::ascii_isdigit(text[0]) &&
         std::ranges::all_of(text, [](char c) { return absl::ascii_isalnum(c) || c == '_'; });
}

class SettingParser {
 public:
  SettingParser(const Outline& outline, std::span<const Setting> typed, const Setting& setting)
      : outline_(outline),
        typed_(typed),
        target_(FindSettable(outline, setting.name)),
        text_(absl::StripAsciiWhitespace(setting.value)) {}

  std::vector<std::string> Expressions() const {
    if (std::optional<std::string> digits = OctalCode()) return {*digits};
    if (type().leaf() == Datum::Kind::kText) RefuseUnquotedItems();
    is_any() ? RefuseBareText() : RefusePicture();
    std::vector<std::string> parts = SplitAtDots();
    parts.size() > 1 ? CheckRange(parts) : RefuseOtherRange();
    for (std::string& part : parts) {
      RefuseThousands(part);
      part = WithoutWords(part);
    }
    return parts;
  }

 private:
  const DatumType& type() const { return target_.variable.type; }
  bool is_any() const { return type().is_dynamic() && !type().is_list(); }

  // In `cause`, {0} is the name, {1} its type and {2} the `detail`.
  [[noreturn]] void Refuse(std::string_view cause, std::string_view detail = "") const {
    throw Error(Reason::kBadSetting,
                fmt::format(fmt::runtime(cause), target_.variable.name, type().ToString(), detail));
  }

  bool IsName(const std::string& word) const {
    return FindSettable(outline_, word).role != Role::kUnknown ||
           std::ranges::count(typed_, word, &Setting::name) > 0;
  }

  // An octal game is known by its code, such as 0.137, which rules take as a list of digits.
  std::optional<std::string> OctalCode() const {
    const size_t point = text_.find('.');
    if (target_.variable.name != "code" || type() != DatumType::ListOf({})) return std::nullopt;
    if (IsDigits(text_)) Refuse("write the code with its point, as in {0}=0.137");
    if (point == std::string::npos || !IsDigits(text_.substr(point + 1))) return std::nullopt;
    if (point > 0 && text_.substr(0, point) != "0")
      Refuse("{0} must begin with 0., as in {0}=0.137");
    return fmt::format("[{}]", fmt::join(text_.substr(point + 1), ", "));
  }

  // Such as ab,cd for a list of strings, or the [ab,cd] that a shell leaves of ['ab','cd'].
  void RefuseUnquotedItems() const {
    if (text_.find_first_of("('\"") != std::string::npos) return;
    const std::vector<std::string> words =
        absl::StrSplit(text_, absl::ByAnyChar(" ,[]{}.:+-*/"), absl::SkipEmpty());
    if (std::ranges::any_of(words, [&](const std::string& word) { return IsName(word); })) return;
    if (text_.starts_with('[') && std::ranges::all_of(words, IsDigits)) return;
    const std::vector<std::string> items =
        absl::StrSplit(text_, absl::ByAnyChar(" ,[]{}"), absl::SkipEmpty());
    if (items.empty()) return;
    const std::string example = fmt::format("{}'{}'{}", std::string(type().list_depth(), '['),
                                            CutShort(absl::StrJoin(items, "', '"), 60),
                                            std::string(type().list_depth(), ']'));
    Refuse("{0} is {1}; put its items in quotes and square brackets, as in \"{0}={2}\"", example);
  }

  // Plain words pass, since only the game knows whether they name an enum's members.
  void RefuseBareText() const {
    constexpr auto kKnown = std::to_array<std::string_view>(
        {"True", "False", "true", "false", "None", "WIN", "LOSS", "DRAW", "FIRST", "SECOND",
         "UNKNOWN", "if", "else", "and", "or", "not", "in", "is"});
    if (text_.find_first_of("[({'\"") != std::string::npos) return;
    const std::vector<std::string> items = absl::StrSplit(text_, ',');
    if (std::ranges::all_of(items, IsPlainWord)) return;
    const std::vector<std::string> parts =
        absl::StrSplit(text_, absl::ByAnyChar(" ,+-*/|&^%#<>=!~:"), absl::SkipEmpty());
    for (const std::string& part : parts) {
      const std::vector<std::string> words = absl::StrSplit(part, '.');
      const bool is_member = words.size() == 2 && absl::ascii_isupper(part[0]) && !words[1].empty();
      const auto is_bare = [&](const std::string& word) {
        return !word.empty() && !absl::ascii_isdigit(word[0]) && !IsName(word) &&
               std::ranges::count(kKnown, word) == 0;
      };
      if (is_member || std::ranges::none_of(words, is_bare)) continue;
      Refuse("{0} may be any value, so put text in quotes, as in \"{0}={2}\"", Quote(text_));
    }
  }

  // Such as X...O.... for a board, or a list without its brackets.
  void RefusePicture() const {
    if (text_.find_first_of("[({,") != std::string::npos) return;
    const std::vector<std::string> words =
        absl::StrSplit(text_, absl::ByAnyChar(" .+-*/|&^%#"), absl::SkipEmpty());
    if (std::ranges::any_of(words, [&](const std::string& word) { return IsName(word); })) return;
    const bool is_range =
        words.size() == 2 && text_ == words[0] + ".." + words[1] && absl::ascii_isdigit(text_[0]);
    const bool has_letter = !std::ranges::all_of(
        words, [](const std::string& word) { return absl::ascii_isdigit(word[0]); });
    if (!type().is_number() && !is_range) {
      Refuse("{0} is {1}; write its items in square brackets, as in '{0}=[{2}", ExampleOfList());
    }
    if (has_letter && target_.role != Role::kTurn &&
        (absl::StrContains(text_, "...") || text_.starts_with('.') || text_.ends_with('.'))) {
      Refuse(
          "{0} is {1}, so it cannot be drawn as {2}; write a number, or reach the position with "
          "--after MOVES",
          Quote(text_));
    }
  }

  // The end of such a list. A board's marks are numbered as they usually are.
  std::string ExampleOfList() const {
    constexpr size_t kMostCells = 100;
    if (text_.size() > kMostCells || text_.find_first_not_of("XOxo._-/ ") != std::string::npos) {
      return "1, 0, 2]'";
    }
    std::vector<int> cells;
    for (const char mark : absl::AsciiStrToUpper(text_)) {
      if (mark != '/' && mark != ' ')
        cells.push_back(static_cast<int>(std::string_view("XO").find(mark) + 1));
    }
    return fmt::format("{}]' if the rules have 1 for X and 2 for O", fmt::join(cells, ", "));
  }

  // The parts between each `..` that is not in quotes.
  std::vector<std::string> SplitAtDots() const {
    std::vector<std::string> parts;
    size_t start = 0;
    int depth = 0;
    char quote = 0;
    for (size_t i = 0; i < text_.size(); ++i) {
      const char c = text_[i];
      if (quote != 0) {
        if (c == '\\') ++i;
        if (c == quote) quote = 0;
      } else if (c == '"' || c == '\'') {
        quote = c;
      } else if (c == '(' || c == '[' || c == '{') {
        ++depth;
      } else if (c == ')' || c == ']' || c == '}') {
        --depth;
      } else if (c == '.' && text_[i + 1] == '.') {
        if (depth > 0) {
          Refuse(
              "{0} cannot have a range inside brackets; `sweep` a new name and use that, as in "
              "k=1..9 '{0}=[k, 2]'");
        }
        parts.push_back(text_.substr(start, i - start));
        start = ++i + 1;
      }
    }
    parts.push_back(text_.substr(start));
    return parts;
  }

  void CheckRange(const std::vector<std::string>& parts) const {
    if (!type().is_number() && !is_any()) {
      Refuse(
          "{0} is {1}, so it cannot have a range; sweep a new name and use that, as in k=1..9 "
          "'{0}=[k, 2]'");
    }
    if (parts[1].starts_with('.')) Refuse("a range has two dots, as in {0}=1..5");
    if (parts.size() > 2) {
      Refuse("a range has no step; sweep a new name and use that, as in k=0..4 '{0}=1+2*k'");
    }
    if (parts[0].empty() || parts[1].empty()) {
      Refuse("the range of {0} needs both its ends, as in {0}=1..9");
    }
  }

  // 1-9 would be read as -8.
  void RefuseOtherRange() const {
    const size_t sign = text_.find_first_of("-:");
    if (sign == std::string::npos) return;
    const std::string first = text_.substr(0, sign);
    const std::string last = text_.substr(sign + 1);
    if (!IsDigits(first) || !IsDigits(last)) return;
    if (text_[sign] == '-' && std::pair(first.size(), first) > std::pair(last.size(), last)) return;
    Refuse("a range is written with two dots: {0}={2}", first + ".." + last);
  }

  // 1,500 would be read as two numbers.
  void RefuseThousands(const std::string& part) const {
    const std::vector<std::string> groups = absl::StrSplit(part, ',');
    const auto is_group = [](const std::string& group) {
      return group.size() == 3 && IsDigits(group);
    };
    if ((!type().is_number() && !is_any()) || groups.size() < 2 ||
        !IsDigits(groups[0].substr(part[0] == '-' ? 1 : 0)) ||
        !std::all_of(groups.begin() + 1, groups.end(), is_group)) {
      return;
    }
    Refuse("a number cannot have commas; write {0}={2}", absl::StrReplaceAll(text_, {{",", ""}}));
  }

  // A player's name for the turn, and the usual words for a bool.
  std::string WithoutWords(const std::string& part) const {
    using Meaning = std::pair<std::string_view, const char*>;
    constexpr auto kTurns = std::to_array<Meaning>({{"first", "0"}, {"second", "1"}});
    constexpr auto kTruths = std::to_array<Meaning>({{"true", "True"},
                                                     {"yes", "True"},
                                                     {"on", "True"},
                                                     {"false", "False"},
                                                     {"no", "False"},
                                                     {"off", "False"}});
    std::span<const Meaning> meanings;
    if (target_.role == Role::kTurn) meanings = kTurns;
    if (type() == DatumType{Datum::Kind::kBool}) meanings = kTruths;
    const auto found = std::ranges::find(meanings, absl::AsciiStrToLower(part), &Meaning::first);
    const bool is_set = std::ranges::count(typed_, part, &Setting::name) > 0;
    return found == meanings.end() || is_set ? part : found->second;
  }

  const Outline& outline_;
  std::span<const Setting> typed_;
  Settable target_;
  std::string text_;
};

}  // namespace

std::vector<std::string> ExpressionsOf(const Outline& outline, std::span<const Setting> typed,
                                       const Setting& setting) {
  return SettingParser(outline, typed, setting).Expressions();
}

}  // namespace zermelo
