#include "core/rules/runtime/regex/matches.h"

#include <fmt/core.h>

#include "core/base/budget.h"
#include "core/rules/runtime/classes/attribute_names.h"
#include "core/rules/runtime/objects.h"
#include "core/rules/runtime/text/characters.h"
#include "core/rules/runtime/text/repr.h"
#include "core/rules/syntax/source.h"

namespace zermelo::rules {
namespace {

TextSpan TextBetweenMarks(Word match, std::span<const Word> marks) {
  if (marks[0] == Small(-1)) return {};
  return ItemsOf(ItemsOf(match)[kTextOfMatch])
      .subspan(SmallValue(marks[0]), SmallValue(marks[1] - marks[0]));
}

// Takes "1" or "g<name>" after a backslash, or else nothing, and gives kUnset.
Word TakeGroupOfTemplate(Runtime& runtime, TextScanner& in) {
  if (const int64_t number = TakeGroupNumber(in); number >= 0) return Small(number);
  if (in.TakeOneOf("g") == 0) return kUnset;
  const bool is_opened = in.TakeOneOf("<") != 0;
  const TextSpan name = in.TakeUntil(">");
  if (!is_opened || in.TakeOneOf(">") == 0) {
    throw Fault(R"(the replacement has \g without a group; write \g<name> or \g<1>)");
  }
  TextScanner digits(name);
  const int64_t number = digits.TakeCount();
  return number >= 0 && digits.at_end() ? Small(number) : NewText(runtime.heap, name);
}

}  // namespace

std::span<const Word> MarksOfGroup(Runtime& runtime, Word match, Word group) {
  const Pattern& pattern = PatternOf(ItemsOf(match)[kPatternOfMatch]);
  Word number = Plain(runtime, group);
  if (const Word* named = IsText(number) ? FindNamed(ItemsOf(pattern.names), number) : nullptr) {
    number = *named;
  }
  if (!IsImmediate(number) || number > pattern.groups) {
    throw Fault::Raised("IndexError", fmt::format("the pattern {} has no group {}",
                                                  QuoteForMessage(ItemsOf(pattern.source)),
                                                  Write(runtime, group, /*as_repr=*/true)));
  }
  return ItemsOf(match).subspan(kMarksOfMatch + 2 * SmallValue(number), 2);
}

Word GroupOfMatch(Runtime& runtime, Word match, Word group, Word otherwise) {
  const std::span<const Word> marks = MarksOfGroup(runtime, match, group);
  return marks[0] == Small(-1) ? otherwise : NewText(runtime.heap, TextBetweenMarks(match, marks));
}

Word GroupsOfMatch(Runtime& runtime, Word match, Word otherwise) {
  const int64_t count = SmallValue(PatternOf(ItemsOf(match)[kPatternOfMatch]).groups);
  const Object& groups = runtime.heap.New(Object::Kind::kTuple, count);
  for (int64_t i = 0; i < count; ++i) {
    groups.items[i] = GroupOfMatch(runtime, match, Small(i + 1), otherwise);
  }
  return WordOf(groups);
}

void ExpandTemplate(Runtime& runtime, Word match, TextSpan form, TextBuilder& out) {
  TextScanner in(form);
  for (out.Add(in.TakeUntil("\\")); in.TakeOneOf("\\") != 0; out.Add(in.TakeUntil("\\"))) {
    runtime.budget.Poll();
    if (const int64_t code = TakeEscapedCode(in, /*is_in_set=*/false); code >= 0) {
      out.AddCode(Small(code));
    } else if (const Word group = TakeGroupOfTemplate(runtime, in); group != kUnset) {
      out.Add(TextBetweenMarks(match, MarksOfGroup(runtime, match, group)));
    } else if (in.at_end() || (IsAsciiCode(in.rest()[0]) && IsLetterCode(in.rest()[0]))) {
      throw Fault(
          fmt::format("the replacement {} has an unknown escape; for a backslash, write two",
                      QuoteForMessage(form)));
    } else {
      out.AddAscii("\\");
    }
  }
}

}  // namespace zermelo::rules
