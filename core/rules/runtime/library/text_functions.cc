// The functions and methods that write values as text, or lay text out.

#include "core/rules/runtime/library/text_functions.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "core/rules/runtime/containers/dicts.h"
#include "core/rules/runtime/hot/dynamic.h"
#include "core/rules/runtime/numbers/number_conversion.h"
#include "core/rules/runtime/objects.h"
#include "core/rules/runtime/text/format.h"
#include "core/rules/runtime/text/format_style.h"
#include "core/rules/runtime/text/repr.h"
#include "core/rules/runtime/text/strings.h"
#include "core/rules/syntax/source.h"

namespace zermelo::rules {
namespace {

Word BuiltinStr(Runtime& runtime, Builtin::Arguments in) {
  return in[0] == kUnset ? NewText(runtime.heap, {}) : Str(runtime, in[0], kFalse);
}

Word BuiltinRepr(Runtime& runtime, Builtin::Arguments in) { return Str(runtime, in[0], kTrue); }

Word BuiltinFormat(Runtime& runtime, Builtin::Arguments in) {
  return Format(
      runtime, in[0],
      in[1] == kUnset ? NewText(runtime.heap, {}) : ExpectText(runtime, in[1], "a format"));
}

template <char kType>
Word BuiltinInBase(Runtime& runtime, Builtin::Arguments in) {
  const Word number =
      ExpectIndex(runtime, in[0], kType == 'x' ? "the argument of hex" : "the argument of oct");
  return StyleInt(runtime, number, {.is_alternate = true, .type = kType});
}

Word TextJoin(Runtime& runtime, Builtin::Arguments in) {
  const Word separator = in[0];
  return Join(runtime, separator, WordOf(Listed(runtime, in[1])));
}

Word TextFormat(Runtime& runtime, Builtin::Arguments in) {
  return FormatWithBraces(runtime, in[0], ItemsOf(in[1]), in[2]);
}

Word TextFormatMap(Runtime& runtime, Builtin::Arguments in) {
  return FormatWithBraces(runtime, in[0], {}, in[1]);
}

// How many characters `self` lacks of the width that follows it.
size_t MissingTextWidth(Runtime& runtime, Builtin::Arguments in) {
  const int64_t width = Saturate(ExpectInt(runtime, in[1], "a width"));
  return std::max<int64_t>(width - ObjectOf(in[0]).size, 0);
}

// `kAlign` is as in a format, but an odd character to spare goes in front if the width is odd.
template <char kAlign>
Word TextJustify(Runtime& runtime, Builtin::Arguments in) {
  const size_t padding = MissingTextWidth(runtime, in);
  Word fill = Small(' ');
  if (in[2] != kUnset) {
    const TextSpan given = ItemsOf(ExpectText(runtime, in[2], "the fill"));
    if (given.size() != 1) throw Fault("the fill must be one character");
    fill = given[0];
  }
  size_t before = kAlign == '<' ? 0 : padding;
  if (kAlign == '^') before = (padding + (padding + ObjectOf(in[0]).size) % 2) / 2;
  TextBuilder text(runtime.heap);
  text.AddCode(fill, before);
  text.Add(ItemsOf(in[0]));
  text.AddCode(fill, padding - before);
  return text.Finish();
}

Word TextZfill(Runtime& runtime, Builtin::Arguments in) {
  TextScanner scanner(ItemsOf(in[0]));
  TextBuilder text(runtime.heap);
  if (const char sign = scanner.TakeOneOf("+-")) text.AddCode(Small(sign));
  text.AddCode(Small('0'), MissingTextWidth(runtime, in));
  text.Add(scanner.rest());
  return text.Finish();
}

Word TextExpandTabs(Runtime& runtime, Builtin::Arguments in) {
  const int64_t tab = in[1] == kUnset ? 8 : Saturate(ExpectInt(runtime, in[1], "tabsize"));
  TextBuilder text(runtime.heap);
  int64_t column = 0;
  for (const Word code : ItemsOf(in[0])) {
    if (code != Small('\t')) {
      text.AddCode(code);
      column = code == Small('\n') || code == Small('\r') ? 0 : column + 1;
    } else if (tab > 0) {
      text.AddCode(Small(' '), tab - column % tab);
      column = 0;
    }
  }
  return text.Finish();
}

Word TextTranslate(Runtime& runtime, Builtin::Arguments in) {
  const Word table = in[1];
  if (!Is(table, Object::Kind::kDict)) {
    FailType(runtime, "the table of translate", "a dict, such as str.maketrans gives", table);
  }
  const bool has_default =
      ClassOf(runtime, table) == Class::kCounter || DictFactory(table) != kNone;
  TextBuilder text(runtime.heap);
  for (const Word code : ItemsOf(in[0])) {
    const Word found =
        has_default ? SubscriptAnything(runtime, table, code) : DictFind(runtime, table, code);
    const Word image = found == kUnset ? code : Plain(runtime, found);
    if (IsInt(image) || IsText(image)) {
      text.Add(ItemsOf(IsText(image) ? image : Chr(runtime, image)));
    } else if (image != kNone) {
      FailType(runtime, "a value in the table of translate", "an int, a string or None", image);
    }
  }
  return text.Finish();
}

// A copy with its code in place of each key that is a character.
Word TranslationOfDict(Runtime& runtime, Word dict) {
  if (!Is(dict, Object::Kind::kDict)) {
    FailType(runtime, "the only argument of maketrans", "a dict", dict);
  }
  const Word table = NewDict(runtime);
  ForEachEntry(dict, [&](Word key, Word image) {
    const Word plain = Plain(runtime, key);
    const bool is_character = IsText(plain) && ObjectOf(plain).size == 1;
    if (!is_character && !IsInt(plain)) {
      throw Fault("a key for maketrans must be one character or an int");
    }
    DictPut(runtime, table, is_character ? ItemsOf(plain)[0] : key, image);
  });
  return table;
}

Word TextMakeTrans(Runtime& runtime, Builtin::Arguments in) {
  if (in[1] == kUnset) return TranslationOfDict(runtime, in[0]);
  const auto text_at = [&](size_t i) -> TextSpan {
    if (in[i] == kUnset) return {};
    return ItemsOf(ExpectText(runtime, in[i], "an argument of maketrans"));
  };
  const TextSpan from = text_at(0);
  const TextSpan to = text_at(1);
  if (from.size() != to.size()) {
    throw Fault("the first two arguments of maketrans must have the same length");
  }
  const Word table = NewDict(runtime);
  for (size_t i = 0; i < from.size(); ++i) DictPut(runtime, table, from[i], to[i]);
  for (const Word code : text_at(2)) DictPut(runtime, table, code, kNone);
  return table;
}

constexpr auto kTextWritingFunctions = std::to_array<Builtin>({
    {"str", "object?", BuiltinStr, Kind::kText},
    {"repr", "object", BuiltinRepr, Kind::kText},
    {"format", "value, format_spec?", BuiltinFormat, Kind::kText},
    {"hex", "number", BuiltinInBase<'x'>, Kind::kText},
    {"oct", "number", BuiltinInBase<'o'>, Kind::kText},
    {"str.join", "self, iterable", TextJoin, Kind::kText},
    {"str.format", "self, *values, **named", TextFormat, Kind::kText},
    {"str.format_map", "self, mapping", TextFormatMap, Kind::kText},
    {"str.center", "self, width, fillchar?", TextJustify<'^'>, Kind::kText},
    {"str.ljust", "self, width, fillchar?", TextJustify<'<'>, Kind::kText},
    {"str.rjust", "self, width, fillchar?", TextJustify<'>'>, Kind::kText},
    {"str.zfill", "self, width", TextZfill, Kind::kText},
    {"str.expandtabs", "self, tabsize?", TextExpandTabs, Kind::kText},
    {"str.translate", "self, table", TextTranslate, Kind::kText},
    {"str.maketrans", "x, y?, z?", TextMakeTrans},
});

}  // namespace

std::span<const Builtin> TextFunctions() {
  static const std::vector<Builtin> kAll = [] {
    std::vector<Builtin> all(kTextWritingFunctions.begin(), kTextWritingFunctions.end());
    for (const std::span<const Builtin> part : {TextSearchFunctions(), TextCaseFunctions()}) {
      all.insert(all.end(), part.begin(), part.end());
    }
    return all;
  }();
  return kAll;
}

}  // namespace zermelo::rules
