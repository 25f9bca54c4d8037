// The methods of strings that test the classes of their characters, or change their case.

#include <algorithm>
#include <array>

#include "core/rules/runtime/library/text_functions.h"
#include "core/rules/runtime/text/characters.h"
#include "core/rules/runtime/text/strings.h"

namespace zermelo::rules {
namespace {

enum class TextCase : uint8_t { kUpper, kLower, kFolded, kSwapped, kTitle, kCapitalized };

bool IsCasedCode(Word code) { return IsUpperCode(code) || IsLowerCode(code); }
bool IsLetterOrDigitCode(Word code) { return IsDigitCode(code) || IsLetterCode(code); }

bool BecomesCapital(TextCase wanted, TextSpan text, size_t at) {
  if (wanted == TextCase::kSwapped) return !IsUpperCode(text[at]);
  if (wanted == TextCase::kTitle) return at == 0 || !IsCasedCode(text[at - 1]);
  return wanted == TextCase::kUpper || (wanted == TextCase::kCapitalized && at == 0);
}

// Each character becomes one other, except that the German sharp s may become two.
template <TextCase kWanted>
Word TextInCase(Runtime& runtime, Builtin::Arguments in) {
  constexpr Word kSharpS = Small(0xdf);
  constexpr bool kIsFolded = kWanted == TextCase::kFolded;
  const TextSpan text = ItemsOf(in[0]);
  TextBuilder changed(runtime.heap);
  for (size_t i = 0; i < text.size(); ++i) {
    if (BecomesCapital(kWanted, text, i)) {
      if (text[i] != kSharpS) {
        changed.AddCode(UpperCode(text[i]));
      } else {
        changed.AddAscii(kWanted >= TextCase::kTitle ? "Ss" : "SS");
      }
    } else if (kIsFolded && text[i] == kSharpS) {
      changed.AddAscii("ss");
    } else {
      changed.AddCode(LowerCode(kIsFolded ? UpperCode(text[i]) : text[i]));
    }
  }
  return changed.Finish();
}

// Whether it has a cased character, and each is in the case that is wanted there.
template <TextCase kWanted>
Word TextIsInCase(Runtime& /*runtime*/, Builtin::Arguments in) {
  const TextSpan text = ItemsOf(in[0]);
  bool has_case = false;
  for (size_t i = 0; i < text.size(); ++i) {
    if (!IsCasedCode(text[i])) continue;
    if (IsUpperCode(text[i]) != BecomesCapital(kWanted, text, i)) return kFalse;
    has_case = true;
  }
  return Bool(has_case);
}

template <bool (*kTest)(Word)>
Word TextIsAllOf(Runtime& /*runtime*/, Builtin::Arguments in) {
  return Bool(ObjectOf(in[0]).size > 0 && std::ranges::all_of(ItemsOf(in[0]), kTest));
}

Word TextIsAscii(Runtime& /*runtime*/, Builtin::Arguments in) {
  return Bool(std::ranges::all_of(ItemsOf(in[0]), IsAsciiCode));
}

constexpr auto kTextCaseFunctions = std::to_array<Builtin>({
    {"str.upper", "self", TextInCase<TextCase::kUpper>, Kind::kText},
    {"str.lower", "self", TextInCase<TextCase::kLower>, Kind::kText},
    {"str.casefold", "self", TextInCase<TextCase::kFolded>, Kind::kText},
    {"str.swapcase", "self", TextInCase<TextCase::kSwapped>, Kind::kText},
    {"str.title", "self", TextInCase<TextCase::kTitle>, Kind::kText},
    {"str.capitalize", "self", TextInCase<TextCase::kCapitalized>, Kind::kText},
    {"str.isupper", "self", TextIsInCase<TextCase::kUpper>, Kind::kBool},
    {"str.islower", "self", TextIsInCase<TextCase::kLower>, Kind::kBool},
    {"str.istitle", "self", TextIsInCase<TextCase::kTitle>, Kind::kBool},
    {"str.isdigit", "self", TextIsAllOf<IsDigitCode>, Kind::kBool},
    {"str.isdecimal", "self", TextIsAllOf<IsDigitCode>, Kind::kBool},
    {"str.isnumeric", "self", TextIsAllOf<IsDigitCode>, Kind::kBool},
    {"str.isalpha", "self", TextIsAllOf<IsLetterCode>, Kind::kBool},
    {"str.isalnum", "self", TextIsAllOf<IsLetterOrDigitCode>, Kind::kBool},
    {"str.isspace", "self", TextIsAllOf<IsSpaceCode>, Kind::kBool},
    {"str.isascii", "self", TextIsAscii, Kind::kBool},
});

}  // namespace

std::span<const Builtin> TextCaseFunctions() { return kTextCaseFunctions; }

}  // namespace zermelo::rules
