// A pattern is compiled in one pass, by recursive descent. Offsets are relative, so on meeting a
// repeat or a bar the parser can insert steps before those that it has already written.

#include "core/rules/runtime/regex/pattern.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <initializer_list>
#include <optional>
#include <string_view>

#include "core/base/budget.h"
#include "core/rules/limits.h"
#include "core/rules/runtime/classes/attribute_names.h"
#include "core/rules/runtime/hot/sequences.h"
#include "core/rules/runtime/objects.h"
#include "core/rules/runtime/text/characters.h"
#include "core/rules/syntax/source.h"

namespace zermelo::rules {
namespace {

using enum RegexStep::Kind;

// Python's numbers, as in the prelude.
enum RegexFlag : uint8_t { kIgnoreCase = 2, kMultiline = 8, kDotAll = 16, kVerbose = 64 };

constexpr std::string_view kCategoryLetters = "dDsSwW";

bool IsIdentifier(TextSpan name) {
  return !name.empty() && !IsDigitCode(name[0]) && std::ranges::all_of(name, [](Word code) {
    return IsLetterCode(code) || IsDigitCode(code) || code == Small('_');
  });
}

class PatternParser {
 public:
  PatternParser(Runtime& runtime, Word source, int64_t flags)
      : runtime_(runtime), source_(source), flags_(flags), in_(ItemsOf(source)) {}

  Word Parse() {
    Alternatives();
    if (!in_.at_end()) Fail("a ) that closes nothing; for the character, write \\)");
    Add(kEnd);
    return NewRecord(runtime_, Class::kPattern,
                     {source_, Small(widths_.size), Small(loops_), WordOf(names_), WordOf(steps_)});
  }

 private:
  // How many characters some steps take, or one of these.
  using Width = int64_t;
  static constexpr Width kVaries = -1;
  static constexpr Width kStillOpen = -2;

  struct Repeat {
    int64_t least, most;
  };

  static Width Capped(Width width) { return std::min<Width>(width, RegexStep::kEndless); }

  [[noreturn]] void Fail(std::string_view what) const {
    throw Fault(fmt::format("the pattern {} has {}", QuoteForMessage(ItemsOf(source_)), what));
  }
  [[noreturn]] void Refuse(std::string_view what, std::string_view advice) const {
    Fail(fmt::format("{}, which is not supported; {}", what, advice));
  }

  int64_t here() const { return steps_.size; }
  void Add(RegexStep::Kind kind, int64_t a = 0, int64_t b = 0) {
    Append(runtime_, steps_, StepWord(kind, a, b));
  }
  void Insert(int64_t at, std::initializer_list<Word> steps) {
    for (const Word step : steps) Append(runtime_, steps_, step);
    std::rotate(steps_.items + at, steps_.items + here() - steps.size(), steps_.items + here());
  }

  int64_t TakeCode() {
    if (in_.at_end()) Fail("a backslash at its end, or a [ that is not closed");
    return SmallValue(in_.Take(1)[0]);
  }

  void SkipLayout() {
    while ((flags_ & kVerbose) != 0) {
      const char taken = in_.TakeOneOf(" \t\n\r\v\f#");
      if (taken == 0) return;
      if (taken == '#') in_.TakeUntil("\n");
    }
  }

  Width Alternatives() {
    int64_t start = here();
    Width width = Sequence();
    // Until the end is known, each jump to it holds the index of the one before.
    int64_t jump = -1;
    while (in_.TakeOneOf("|") != 0) {
      Insert(start, {StepWord(kEither, 0, here() - start + 2)});
      Add(kJump, 0, jump);
      start = here();
      jump = start - 1;
      if (Sequence() != width) width = kVaries;
    }
    while (jump >= 0) {
      const int64_t earlier = RegexStep::In(steps_.items[jump]).b;
      steps_.items[jump] = StepWord(kJump, 0, here() - jump);
      jump = earlier;
    }
    return width;
  }

  Width Sequence() {
    Width total = 0;
    for (SkipLayout(); !in_.at_end() && TextScanner(in_).TakeOneOf("|)") == 0; SkipLayout()) {
      runtime_.budget.Poll();
      if (TakeRepeat()) Fail("a repeat with nothing to repeat; put a backslash before it");
      const int64_t start = here();
      Width width = Item();
      SkipLayout();
      if (const std::optional<Repeat> repeat = TakeRepeat()) {
        AddRepeat(start, *repeat);
        const bool is_fixed = width == 0 || (width > 0 && repeat->least == repeat->most);
        width = is_fixed ? width * repeat->least : kVaries;
      }
      total = total == kVaries || width == kVaries ? kVaries : Capped(total + width);
    }
    return total;
  }

  std::optional<Repeat> TakeRepeat() {
    TextScanner ahead = in_;
    const char sign = ahead.TakeOneOf("*+?{");
    if (sign == 0) return std::nullopt;
    Repeat repeat = {sign == '+' ? 1 : 0, sign == '?' ? 1 : RegexStep::kEndless};
    if (sign == '{') {
      const int64_t least = ahead.TakeCount();
      const bool has_comma = ahead.TakeOneOf(",") != 0;
      const int64_t most = has_comma ? ahead.TakeCount() : least;
      if ((least < 0 && !has_comma) || ahead.TakeOneOf("}") == 0) return std::nullopt;
      repeat = {std::max<int64_t>(least, 0), most < 0 ? RegexStep::kEndless : most};
      if (repeat.least > repeat.most) Fail("a repeat whose larger count comes first");
    }
    in_ = ahead;
    return repeat;
  }

  // Of the steps from `start` on.
  void AddRepeat(int64_t start, Repeat repeat) {
    const char manner = in_.TakeOneOf("?+");
    if (manner == '+') Refuse("a possessive repeat", "drop its last +");
    const int64_t size = here() - start;
    const RegexStep first = RegexStep::In(size == 0 ? StepWord(kEnd) : steps_.items[start]);
    if (manner == 0 && first.kind <= kSet && size == 1 + first.a) {
      Insert(start, {StepWord(kRun, repeat.least, repeat.most)});
      return;
    }
    Insert(start, {StepWord(kEnterLoop, loops_),
                   StepWord(manner == '?' ? kLazyLoop : kGreedyLoop, loops_, size + 3),
                   StepWord(kRounds, repeat.least, repeat.most)});
    Add(kJump, 0, -size - 2);
    ++loops_;
  }

  Width Item() {
    const bool is_multiline = (flags_ & kMultiline) != 0;
    switch (const int64_t code = TakeCode()) {
      case '(':
        return Group();
      case '\\':
        return Escape();
      case '^':
        Add(kAnchor, is_multiline ? '<' : '^');
        return 0;
      case '$':
        Add(kAnchor, is_multiline ? '>' : '$');
        return 0;
      case '[':
        Set();
        return 1;
      case '.':
        Add(kSet, (flags_ & kDotAll) != 0 ? 0 : 1, RegexStep::kNegated);
        if ((flags_ & kDotAll) == 0) Add(kRange, '\n', '\n');
        return 1;
      default:
        return Literal(code);
    }
  }

  int CaseOption() const { return (flags_ & kIgnoreCase) != 0 ? RegexStep::kAnyCase : 0; }

  Width Literal(int64_t code) {
    if (CaseOption() == 0) {
      Add(kCharacter, 0, code);
    } else {
      Add(kSet, 1, CaseOption());
      Add(kRange, code, code);
    }
    return 1;
  }

  Width Escape() {
    if (const char letter = in_.TakeOneOf("AZbB")) {
      Add(kAnchor, letter);
      return 0;
    }
    if (const char letter = in_.TakeOneOf(kCategoryLetters)) {
      Add(kSet, 1);
      Add(kCategory, letter);
      return 1;
    }
    if (const int64_t code = TakeEscapedCode(in_, /*is_in_set=*/false); code >= 0) {
      return Literal(code);
    }
    const int64_t group = TakeGroupNumber(in_);
    return group >= 0 ? Reference(group) : Literal(EscapedCode());
  }

  int64_t EscapedCode() {
    if (const int64_t code = TakeEscapedCode(in_, /*is_in_set=*/true); code >= 0) return code;
    if (const char letter = in_.TakeOneOf("xuU")) {
      const int digits = letter == 'U' ? 8 : 4;
      int64_t code = 0;
      for (int i = letter == 'x' ? 2 : 0; i < digits; ++i) {
        const char digit = in_.TakeOneOf("0123456789abcdefABCDEF");
        if (digit == 0) Fail(fmt::format("too few hexadecimal digits after \\{}", letter));
        code = 16 * code + (digit <= '9' ? digit - '0' : (digit | ' ') - 'a' + 10);
      }
      if (code > 0x10ffff) Fail("an escape past the end of Unicode");
      return code;
    }
    const int64_t code = TakeCode();
    if (code == 'N') Refuse("\\N", "write the character itself");
    if (IsDigitCode(Small(code)) || (IsAsciiCode(Small(code)) && IsLetterCode(Small(code)))) {
      Fail(fmt::format("the unknown escape \\{}", static_cast<char>(code)));
    }
    return code;
  }

  Width Reference(int64_t group) {
    if (group == 0 || group > int64_t{widths_.size} ||
        widths_.items[group - 1] == Small(kStillOpen)) {
      Fail("a reference to a group that does not come before it");
    }
    Add(kReference, group, CaseOption());
    return SmallValue(widths_.items[group - 1]);
  }

  RegexStep TakeMember() {
    int64_t code = TakeCode();
    if (code == '\\') {
      if (const char letter = in_.TakeOneOf(kCategoryLetters)) return {kCategory, letter, 0};
      code = EscapedCode();
    }
    return {kRange, static_cast<int>(code), static_cast<int>(code)};
  }

  void Set() {
    const int64_t start = here();
    const int options = CaseOption() | (in_.TakeOneOf("^") != 0 ? RegexStep::kNegated : 0);
    do {
      RegexStep member = TakeMember();
      if (TextScanner ahead = in_; ahead.TakeOneOf("-") != 0 && ahead.TakeOneOf("]") == 0) {
        in_ = ahead;
        const RegexStep last = TakeMember();
        if (member.kind != kRange || last.kind != kRange || last.b < member.a) {
          Fail("a range that does not rise from one character to another; for a dash, write \\-");
        }
        member.b = last.b;
      }
      Add(member.kind, member.a, member.b);
    } while (in_.TakeOneOf("]") == 0);
    Insert(start, {StepWord(kSet, here() - start, options)});
  }

  // What follows an opening bracket.
  Width Group() {
    if (in_.TakeOneOf("?") == 0) return Capture();
    if (in_.TakeOneOf(":") != 0) return Enclosed();
    if (in_.TakeOneOf("P") != 0) return NamedGroup();
    const bool is_behind = in_.TakeOneOf("<") != 0;
    if (const char sign = in_.TakeOneOf("=!")) {
      const int64_t start = here();
      const Width width = Enclosed();
      if (is_behind && width == kVaries) Fail("a lookbehind whose length is not fixed");
      Add(kEndLook);
      Insert(start,
             {StepWord(sign == '=' ? kLook : kLookNot, is_behind ? width : 0, here() - start + 1)});
      return 0;
    }
    if (is_behind) Fail("(?< without = or !; for a named group, write (?P<name>...)");
    if (in_.TakeOneOf(">") != 0) Refuse("an atomic group", "write (?:...)");
    if (in_.TakeOneOf("(") != 0) Refuse("a condition", "write the cases with |");
    if (in_.TakeOneOf("#") != 0) Refuse("a comment in brackets", "use re.VERBOSE");
    Flags();
    return 0;
  }

  void Flags() {
    while (const char letter = in_.TakeOneOf("imsx")) {
      constexpr auto kFlags = std::to_array({kIgnoreCase, kMultiline, kDotAll, kVerbose});
      flags_ |= kFlags[std::string_view("imsx").find(letter)];
    }
    if (in_.TakeOneOf(")") == 0 || here() > 0 || depth_ > 0) {
      Refuse("a (? with flags for one part, or with an unknown letter",
             "put (?i), (?m), (?s) or (?x) at the start");
    }
  }

  Width NamedGroup() {
    const char sign = in_.TakeOneOf("<=");
    const std::string_view closer = sign == '<' ? ">" : ")";
    const TextSpan spelling = in_.TakeUntil(closer);
    if (sign == 0 || in_.TakeOneOf(closer) == 0 || !IsIdentifier(spelling)) {
      Fail("a bad name for a group; write (?P<name>...) or (?P=name)");
    }
    const Word name = NewText(runtime_.heap, spelling);
    const Word* number = FindNamed(names_.span(), name);
    if (sign == '=') return Reference(number == nullptr ? 0 : SmallValue(*number));
    if (number != nullptr) Fail(fmt::format("two groups called {}", QuoteForMessage(spelling)));
    Append(runtime_, names_, name);
    Append(runtime_, names_, Small(widths_.size + 1));
    return Capture();
  }

  Width Capture() {
    Append(runtime_, widths_, Small(kStillOpen));
    const int64_t group = widths_.size;
    Add(kMark, 2 * group);
    const Width width = Enclosed();
    Add(kMark, 2 * group + 1);
    widths_.items[group - 1] = Small(width);
    return width;
  }

  Width Enclosed() {
    if (++depth_ > kMostNesting) Fail(fmt::format("groups more than {} deep", kMostNesting));
    const Width width = Alternatives();
    if (in_.TakeOneOf(")") == 0) Fail("a ( that is not closed; for the character, write \\(");
    --depth_;
    return width;
  }

  Runtime& runtime_;
  Word source_;
  int64_t flags_;
  TextScanner in_;
  Object& steps_ = runtime_.heap.New(Object::Kind::kList, 0);
  Object& names_ = runtime_.heap.New(Object::Kind::kList, 0);
  Object& widths_ = runtime_.heap.New(Object::Kind::kList, 0);  // Of the groups, from 1.
  int64_t loops_ = 0;
  int depth_ = 0;
};

}  // namespace

Word CompilePattern(Runtime& runtime, Word source, Word flags) {
  const int64_t bits = flags == kUnset ? 0 : Saturate(ExpectInt(runtime, flags, "the flags"));
  if ((bits & ~(kIgnoreCase | kMultiline | kDotAll | kVerbose)) != 0) {
    throw Fault("the only flags are re.IGNORECASE, re.MULTILINE, re.DOTALL and re.VERBOSE");
  }
  if (!IsRecord(source, Class::kPattern)) {
    return PatternParser(runtime, ExpectText(runtime, source, "the pattern"), bits).Parse();
  }
  if (bits != 0) throw Fault("a compiled pattern takes no flags; give them to re.compile");
  return source;
}

int64_t TakeEscapedCode(TextScanner& in, bool is_in_set) {
  constexpr std::string_view kLetters = "abfnrtv\\";
  if (const char letter = in.TakeOneOf(kLetters)) return "\a\b\f\n\r\t\v\\"[kLetters.find(letter)];
  TextScanner ahead = in;
  int64_t code = 0;
  int digits = 0;
  for (; digits < 3; ++digits) {
    const char digit = ahead.TakeOneOf("01234567");
    if (digit == 0) break;
    code = 8 * code + digit - '0';
  }
  if (digits == 0 || (digits < 3 && !is_in_set && in.rest()[0] != Small('0'))) return -1;
  in = ahead;
  return code;
}

int64_t TakeGroupNumber(TextScanner& in) {
  const char first = in.TakeOneOf("123456789");
  if (first == 0) return -1;
  const char second = in.TakeOneOf("0123456789");
  return second == 0 ? first - '0' : 10 * (first - '0') + second - '0';
}

}  // namespace zermelo::rules
