// The module re, and the methods of its patterns and matches.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "core/rules/runtime/calls.h"
#include "core/rules/runtime/containers/dicts.h"
#include "core/rules/runtime/hot/sequences.h"
#include "core/rules/runtime/library/library.h"
#include "core/rules/runtime/objects.h"
#include "core/rules/runtime/regex/matcher.h"
#include "core/rules/runtime/regex/matches.h"

namespace zermelo::rules {
namespace {

using Given = Builtin::Arguments;

// A method of a pattern as a function of the module, which takes the flags last.
template <Word (*Method)(Runtime&, Given)>
Word WithCompiledPattern(Runtime& runtime, Given given) {
  std::array<Word, 4> arguments = {kUnset, kUnset, kUnset, kUnset};
  CopyWords(given.first(given.size() - 1), arguments.data());
  arguments[0] = CompilePattern(runtime, given[0], given.back());
  return Method(runtime, arguments);
}

template <Matcher::Reach kReach>
Word FirstMatch(Runtime& runtime, Given given) {
  return Matcher(runtime, given[0], given[1], given[2], given[3]).Next(kReach);
}

Word AllMatches(Runtime& runtime, Given given) {
  Matcher matcher(runtime, given[0], given[1], given[2], given[3]);
  Object& matches = runtime.heap.New(Object::Kind::kList, 0);
  for (Word match = matcher.Next(); match != kNone; match = matcher.Next()) {
    Append(runtime, matches, match);
  }
  return WordOf(matches);
}

Word AllMatchedTexts(Runtime& runtime, Given given) {
  const Word groups = PatternOf(given[0]).groups;
  const Word empty = NewText(runtime.heap, {});
  const Word found = AllMatches(runtime, given);
  for (Word& item : ItemsOf(found)) {
    item = groups > Small(1) ? GroupsOfMatch(runtime, item, empty)
                             : GroupOfMatch(runtime, item, groups, empty);
  }
  return found;
}

// Calls `visit` with the text before each match, and that match. Gives the text after the last.
// `most` is a number of matches, or 0 or kUnset for all.
template <typename Visit>
TextSpan CutAtMatches(Runtime& runtime, Word pattern, Word text, Word most, Visit visit) {
  const int64_t count = most == kUnset ? 0 : Saturate(ExpectInt(runtime, most, "the count"));
  Matcher matcher(runtime, pattern, text);
  int64_t done = 0;
  for (int64_t i = 0; count == 0 || i < count; ++i) {
    const Word match = matcher.Next();
    if (match == kNone) break;
    const std::span<const Word> marks = ItemsOf(match).subspan(kMarksOfMatch);
    visit(matcher.text().subspan(done, SmallValue(marks[0]) - done), match);
    done = SmallValue(marks[1]);
  }
  return matcher.text().subspan(done);
}

Word SplitAtMatches(Runtime& runtime, Given given) {
  Object& pieces = runtime.heap.New(Object::Kind::kList, 0);
  const auto add = [&](TextSpan before, Word match) {
    Append(runtime, pieces, NewText(runtime.heap, before));
    for (const Word group : ItemsOf(GroupsOfMatch(runtime, match, kNone))) {
      Append(runtime, pieces, group);
    }
  };
  const TextSpan rest = CutAtMatches(runtime, given[0], given[1], given[2], add);
  Append(runtime, pieces, NewText(runtime.heap, rest));
  return WordOf(pieces);
}

Word ReplaceAndCountMatches(Runtime& runtime, Given given) {
  const Word replacement = Plain(runtime, given[1]);
  TextBuilder out(runtime.heap);
  int64_t count = 0;
  const auto add = [&](TextSpan before, Word match) {
    ++count;
    out.Add(before);
    if (IsText(replacement)) {
      ExpandTemplate(runtime, match, ItemsOf(replacement), out);
    } else if (const Word text = CallValue(runtime, replacement, {match}); text != kNone) {
      out.Add(ItemsOf(ExpectText(runtime, text, "the replacement")));
    }
  };
  out.Add(CutAtMatches(runtime, given[0], given[2], given[3], add));
  return NewTuple(runtime, {out.Finish(), Small(count)});
}

Word ReplaceMatches(Runtime& runtime, Given given) {
  return ItemsOf(ReplaceAndCountMatches(runtime, given))[0];
}

Word EscapeForPattern(Runtime& runtime, Given given) {
  TextScanner in(ItemsOf(ExpectText(runtime, given[0], "the text to escape")));
  TextBuilder out(runtime.heap);
  while (true) {
    out.Add(in.TakeUntil("\t\n\v\f\r #$&()*+-.?[\\]^{|}~"));
    if (in.at_end()) return out.Finish();
    out.AddAscii("\\");
    out.Add(in.Take(1));
  }
}

Word ChosenGroups(Runtime& runtime, Given given) {
  const std::span<const Word> chosen = ItemsOf(given[1]);
  if (chosen.size() < 2) return GroupOfMatch(runtime, given[0], chosen.empty() ? 0 : chosen[0]);
  const Word groups = NewObject(runtime, Object::Kind::kTuple, chosen);
  for (Word& group : ItemsOf(groups)) group = GroupOfMatch(runtime, given[0], group);
  return groups;
}

Word NumberedGroups(Runtime& runtime, Given given) {
  return GroupsOfMatch(runtime, given[0], given[1] == kUnset ? kNone : given[1]);
}

Word NamedGroups(Runtime& runtime, Given given) {
  const std::span<const Word> names = ItemsOf(PatternOf(ItemsOf(given[0])[kPatternOfMatch]).names);
  const std::span<const Word> groups = ItemsOf(NumberedGroups(runtime, given));
  const Word dict = NewDict(runtime);
  for (size_t i = 0; i < names.size(); i += 2) {
    DictPut(runtime, dict, names[i], groups[SmallValue(names[i + 1]) - 1]);
  }
  return dict;
}

std::span<const Word> GivenMarks(Runtime& runtime, Given given) {
  return MarksOfGroup(runtime, given[0], given[1] == kUnset ? Small(0) : given[1]);
}

Word ExpandedTemplate(Runtime& runtime, Given given) {
  TextBuilder out(runtime.heap);
  ExpandTemplate(runtime, given[0], ItemsOf(ExpectText(runtime, given[1], "the template")), out);
  return out.Finish();
}

}  // namespace

std::span<const Builtin> RegexFunctions() {
  using enum Matcher::Reach;
  constexpr std::string_view kFunction = "pattern, string, flags?";
  constexpr std::string_view kMethod = "self, string, pos?, endpos?";
  constexpr std::string_view kSubFunction = "pattern, repl, string, count?, flags?";
  constexpr std::string_view kSubMethod = "self, repl, string, count?";
  static constexpr auto kTable = std::to_array<Builtin>({
      {"_re_compile", "pattern, flags?",
       [](Runtime& runtime, Given given) { return CompilePattern(runtime, given[0], given[1]); }},
      {"_re_escape", "pattern", EscapeForPattern, Kind::kText},
      {"_re_match", kFunction, WithCompiledPattern<FirstMatch<kAtStart>>},
      {"_re_fullmatch", kFunction, WithCompiledPattern<FirstMatch<kWhole>>},
      {"_re_search", kFunction, WithCompiledPattern<FirstMatch<kAnywhere>>},
      {"_re_findall", kFunction, WithCompiledPattern<AllMatchedTexts>},
      {"_list_finditer", kFunction, WithCompiledPattern<AllMatches>},
      {"_re_split", "pattern, string, maxsplit?, flags?", WithCompiledPattern<SplitAtMatches>},
      {"_re_sub", kSubFunction, WithCompiledPattern<ReplaceMatches>},
      {"_re_subn", kSubFunction, WithCompiledPattern<ReplaceAndCountMatches>},

      {"Pattern.match", kMethod, FirstMatch<kAtStart>},
      {"Pattern.fullmatch", kMethod, FirstMatch<kWhole>},
      {"Pattern.search", kMethod, FirstMatch<kAnywhere>},
      {"Pattern.findall", kMethod, AllMatchedTexts},
      {"Pattern.finditer", kMethod, AllMatches},
      {"Pattern.split", "self, string, maxsplit?", SplitAtMatches},
      {"Pattern.sub", kSubMethod, ReplaceMatches},
      {"Pattern.subn", kSubMethod, ReplaceAndCountMatches},

      {"Match.group", "self, *groups", ChosenGroups},
      {"Match.groups", "self, default?", NumberedGroups},
      {"Match.groupdict", "self, default?", NamedGroups},
      {"Match.expand", "self, template", ExpandedTemplate},
      {"Match.start", "self, group?",
       [](Runtime& runtime, Given given) { return GivenMarks(runtime, given)[0]; }},
      {"Match.end", "self, group?",
       [](Runtime& runtime, Given given) { return GivenMarks(runtime, given)[1]; }},
      {"Match.span", "self, group?",
       [](Runtime& runtime, Given given) {
         return NewObject(runtime, Object::Kind::kTuple, GivenMarks(runtime, given));
       }},
  });
  return kTable;
}

}  // namespace zermelo::rules
