// The methods that look for something in a string, and those that cut it there. Most come in pairs
// that work from opposite ends, and each pair is one template.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "core/base/budget.h"
#include "core/rules/runtime/hot/sequences.h"
#include "core/rules/runtime/library/text_functions.h"
#include "core/rules/runtime/objects.h"
#include "core/rules/runtime/text/characters.h"
#include "core/rules/runtime/text/strings.h"
#include "core/rules/syntax/source.h"

namespace zermelo::rules {
namespace {

enum class TextEnd : uint8_t { kFront, kBack };

TextSpan TextAtEnd(TextEnd end, TextSpan text, size_t count) {
  return end == TextEnd::kFront ? text.first(count) : text.last(count);
}

TextSpan TextWithoutEnd(TextEnd end, TextSpan text, size_t count) {
  return end == TextEnd::kFront ? text.subspan(count) : text.first(text.size() - count);
}

bool TextHasAtEnd(TextEnd end, TextSpan text, TextSpan part) {
  return part.size() <= text.size() && std::ranges::equal(TextAtEnd(end, text, part.size()), part);
}

// How many characters in a row at this end pass the test.
template <typename Test>
size_t RunAtTextEnd(TextEnd end, TextSpan text, Test test) {
  size_t count = 0;
  while (count < text.size() &&
         test(text[end == TextEnd::kFront ? count : text.size() - 1 - count])) {
    ++count;
  }
  return count;
}

int64_t SearchFromTextEnd(Runtime& runtime, TextEnd end, TextSpan text, TextSpan part) {
  return end == TextEnd::kFront ? SearchText(runtime, text, part)
                                : SearchTextBackwards(runtime, text, part);
}

TextSpan SoughtText(Runtime& runtime, Word part) {
  return ItemsOf(IsText(part) ? part : ExpectText(runtime, part, "the text to look for"));
}

TextSpan SeparatorText(Runtime& runtime, Word separator) {
  const TextSpan text = ItemsOf(ExpectText(runtime, separator, "the separator"));
  if (text.empty()) throw Fault("the separator is empty; for the characters, write list(text)");
  return text;
}

// A limit on how often to do something. Python takes a negative one to mean none.
int64_t MostTimesInText(Runtime& runtime, Word limit, std::string_view what) {
  return limit == kUnset || IsNegative(ExpectInt(runtime, limit, what))
             ? INT64_MAX
             : Saturate(Plain(runtime, limit));
}

// self[start:end], for the arguments "self, sub, start?, end?". It is absent if it would begin
// after its end, where not even an empty string is found.
std::optional<TextSpan> SearchedText(Runtime& runtime, Builtin::Arguments in) {
  const TextSpan text = ItemsOf(in[0]);
  const int64_t size = std::ssize(text);
  const auto resolve = [&](Word bound, int64_t otherwise) {
    if (bound == kUnset || bound == kNone) return otherwise;
    const int64_t at = Saturate(ExpectInt(runtime, bound, "a bound of a search"));
    return at < 0 ? std::max<int64_t>(at + size, 0) : at;
  };
  const int64_t start = resolve(in[2], 0);
  const int64_t stop = std::min(resolve(in[3], size), size);
  if (start > stop) return std::nullopt;
  return text.subspan(start, stop - start);
}

template <TextEnd kEnd>
Word TextFind(Runtime& runtime, Builtin::Arguments in) {
  const TextSpan part = SoughtText(runtime, in[1]);
  const std::optional<TextSpan> text = SearchedText(runtime, in);
  const int64_t at = text ? SearchFromTextEnd(runtime, kEnd, *text, part) : -1;
  return Small(at < 0 ? -1 : at + (text->data() - ObjectOf(in[0]).items));
}

template <TextEnd kEnd>
Word TextIndex(Runtime& runtime, Builtin::Arguments in) {
  const Word at = TextFind<kEnd>(runtime, in);
  if (at != Small(-1)) return at;
  throw Fault::Raised(
      "ValueError",
      fmt::format("{} is not found in {}; test with `in` first, or use find",
                  QuoteForMessage(SoughtText(runtime, in[1])), QuoteForMessage(ItemsOf(in[0]))));
}

Word TextCount(Runtime& runtime, Builtin::Arguments in) {
  const TextSpan part = SoughtText(runtime, in[1]);
  const std::optional<TextSpan> text = SearchedText(runtime, in);
  return Small(text ? CountInText(runtime, *text, part) : 0);
}

template <TextEnd kEnd>
Word TextHasAffix(Runtime& runtime, Builtin::Arguments in) {
  const std::optional<TextSpan> text = SearchedText(runtime, in);
  const std::span<const Word> choices =
      Is(in[1], Object::Kind::kTuple) ? ItemsOf(in[1]) : in.subspan(1, 1);
  return Bool(std::ranges::any_of(choices, [&](Word choice) {
    runtime.budget.Poll();
    const TextSpan part = SoughtText(runtime, choice);
    return text && TextHasAtEnd(kEnd, *text, part);
  }));
}

template <TextEnd kEnd>
Word TextRemoveAffix(Runtime& runtime, Builtin::Arguments in) {
  const TextSpan text = ItemsOf(in[0]);
  const TextSpan part = SoughtText(runtime, in[1]);
  if (!TextHasAtEnd(kEnd, text, part)) return in[0];
  return NewText(runtime.heap, TextWithoutEnd(kEnd, text, part.size()));
}

template <TextEnd... kEnds>
Word TextStrip(Runtime& runtime, Builtin::Arguments in) {
  const bool strips_spaces = in[1] == kUnset || in[1] == kNone;
  const TextSpan unwanted =
      strips_spaces ? TextSpan() : ItemsOf(ExpectText(runtime, in[1], "the characters to strip"));
  const auto is_unwanted = [&](Word code) {
    runtime.budget.Poll();
    return strips_spaces ? IsSpaceCode(code) : std::ranges::find(unwanted, code) != unwanted.end();
  };
  TextSpan text = ItemsOf(in[0]);
  for (const TextEnd end : {kEnds...}) {
    text = TextWithoutEnd(end, text, RunAtTextEnd(end, text, is_unwanted));
  }
  return text.size() == ObjectOf(in[0]).size ? in[0] : NewText(runtime.heap, text);
}

Word TextReplace(Runtime& runtime, Builtin::Arguments in) {
  const TextSpan text = ItemsOf(in[0]);
  const TextSpan old = SoughtText(runtime, in[1]);
  const TextSpan replacement = ItemsOf(ExpectText(runtime, in[2], "the replacement"));
  TextBuilder result(runtime.heap);
  size_t copied = 0;
  size_t from = 0;
  for (int64_t left = MostTimesInText(runtime, in[3], "the count of replace"); left > 0; --left) {
    const int64_t at = SearchText(runtime, text, old, from);
    if (at < 0) break;
    result.Add(text.subspan(copied, at - copied));
    result.Add(replacement);
    copied = at + old.size();
    from = old.empty() ? copied + 1 : copied;
  }
  result.Add(text.subspan(copied));
  return result.Finish();
}

template <TextEnd kEnd>
Word TextPartition(Runtime& runtime, Builtin::Arguments in) {
  const TextSpan text = ItemsOf(in[0]);
  const TextSpan separator = SeparatorText(runtime, in[1]);
  const int64_t found = SearchFromTextEnd(runtime, kEnd, text, separator);
  const size_t far_end = kEnd == TextEnd::kFront ? text.size() : 0;
  const size_t at = found < 0 ? far_end : found;
  const size_t size = found < 0 ? 0 : separator.size();
  return NewTuple(runtime, {NewText(runtime.heap, text.first(at)),
                            NewText(runtime.heap, text.subspan(at, size)),
                            NewText(runtime.heap, text.subspan(at + size))});
}

Object& NewListOfTexts(Runtime& runtime) {
  return NewSequence(runtime, static_cast<int64_t>(Object::Kind::kList), 0);
}

void SplitTextAtSpaces(Runtime& runtime, TextEnd end, TextSpan rest, int64_t cuts, Object& pieces) {
  for (;; --cuts) {
    rest = TextWithoutEnd(end, rest, RunAtTextEnd(end, rest, IsSpaceCode));
    if (rest.empty()) return;
    const size_t size =
        RunAtTextEnd(end, rest, [&](Word code) { return cuts == 0 || !IsSpaceCode(code); });
    Append(runtime, pieces, NewText(runtime.heap, TextAtEnd(end, rest, size)));
    rest = TextWithoutEnd(end, rest, size);
  }
}

template <TextEnd kEnd>
Word TextSplit(Runtime& runtime, Builtin::Arguments in) {
  TextSpan rest = ItemsOf(in[0]);
  int64_t cuts = MostTimesInText(runtime, in[2], "maxsplit");
  Object& pieces = NewListOfTexts(runtime);
  if (in[1] == kUnset || in[1] == kNone) {
    SplitTextAtSpaces(runtime, kEnd, rest, cuts, pieces);
  } else {
    for (const TextSpan separator = SeparatorText(runtime, in[1]); cuts > 0; --cuts) {
      const int64_t at = SearchFromTextEnd(runtime, kEnd, rest, separator);
      if (at < 0) break;
      const size_t size = kEnd == TextEnd::kFront ? at : rest.size() - separator.size() - at;
      Append(runtime, pieces, NewText(runtime.heap, TextAtEnd(kEnd, rest, size)));
      rest = TextWithoutEnd(kEnd, rest, size + separator.size());
    }
    Append(runtime, pieces, NewText(runtime.heap, rest));
  }
  if (kEnd == TextEnd::kBack) std::ranges::reverse(pieces.span());
  return WordOf(pieces);
}

Word TextSplitLines(Runtime& runtime, Builtin::Arguments in) {
  constexpr std::array kReturnAndNewLine = {Small('\r'), Small('\n')};
  TextSpan rest = ItemsOf(in[0]);
  const bool keeps_ends = in[1] != kUnset && ExpectInt(runtime, in[1], "keepends") != 0;
  Object& lines = NewListOfTexts(runtime);
  while (!rest.empty()) {
    const size_t size = std::ranges::find_if(rest, IsLineBreakCode) - rest.begin();
    const bool is_pair = TextHasAtEnd(TextEnd::kFront, rest.subspan(size), kReturnAndNewLine);
    const size_t next = std::min(size + (is_pair ? 2 : 1), rest.size());
    Append(runtime, lines, NewText(runtime.heap, rest.first(keeps_ends ? next : size)));
    rest = rest.subspan(next);
  }
  return WordOf(lines);
}

constexpr auto kTextSearchFunctions = std::to_array<Builtin>({
    {"str.find", "self, sub, start?, end?", TextFind<TextEnd::kFront>, Kind::kInt},
    {"str.rfind", "self, sub, start?, end?", TextFind<TextEnd::kBack>, Kind::kInt},
    {"str.index", "self, sub, start?, end?", TextIndex<TextEnd::kFront>, Kind::kInt},
    {"str.rindex", "self, sub, start?, end?", TextIndex<TextEnd::kBack>, Kind::kInt},
    {"str.count", "self, sub, start?, end?", TextCount, Kind::kInt},
    {"str.startswith", "self, prefix, start?, end?", TextHasAffix<TextEnd::kFront>, Kind::kBool},
    {"str.endswith", "self, suffix, start?, end?", TextHasAffix<TextEnd::kBack>, Kind::kBool},
    {"str.removeprefix", "self, prefix", TextRemoveAffix<TextEnd::kFront>, Kind::kText},
    {"str.removesuffix", "self, suffix", TextRemoveAffix<TextEnd::kBack>, Kind::kText},
    {"str.strip", "self, chars?", TextStrip<TextEnd::kFront, TextEnd::kBack>, Kind::kText},
    {"str.lstrip", "self, chars?", TextStrip<TextEnd::kFront>, Kind::kText},
    {"str.rstrip", "self, chars?", TextStrip<TextEnd::kBack>, Kind::kText},
    {"str.replace", "self, old, new, count?", TextReplace, Kind::kText},
    {"str.partition", "self, sep", TextPartition<TextEnd::kFront>},
    {"str.rpartition", "self, sep", TextPartition<TextEnd::kBack>},
    {"str.split", "self, sep?, maxsplit?", TextSplit<TextEnd::kFront>},
    {"str.rsplit", "self, sep?, maxsplit?", TextSplit<TextEnd::kBack>},
    {"str.splitlines", "self, keepends?", TextSplitLines},
});

}  // namespace

std::span<const Builtin> TextSearchFunctions() { return kTextSearchFunctions; }

}  // namespace zermelo::rules
