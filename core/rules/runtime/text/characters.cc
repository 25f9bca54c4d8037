#include "core/rules/runtime/text/characters.h"

#include <algorithm>
#include <array>
#include <clocale>
#include <cwctype>
#include <span>

#include "core/rules/syntax/source.h"

namespace zermelo::rules {
namespace {

struct CodeRange {
  constexpr bool Has(Word code) const { return code >= Small(first) && code <= Small(last); }

  char32_t first;
  char32_t last;
};

constexpr CodeRange kCapitalCodes = {'A', 'Z'};
constexpr CodeRange kLowerCaseCodes = {'a', 'z'};
constexpr auto kWideSpaceCodes = std::to_array<CodeRange>({{0x85, 0x85},
                                                           {0xa0, 0xa0},
                                                           {0x1680, 0x1680},
                                                           {0x2000, 0x200a},
                                                           {0x2028, 0x2029},
                                                           {0x202f, 0x202f},
                                                           {0x205f, 0x205f},
                                                           {0x3000, 0x3000}});
constexpr auto kLineBreakCodes =
    std::to_array<CodeRange>({{'\n', '\r'}, {0x1c, 0x1e}, {0x85, 0x85}, {0x2028, 0x2029}});
// Marks that steer the layout of text, and private characters. The C library calls them printable.
constexpr auto kUnseenCodes = std::to_array<CodeRange>({{0xad, 0xad},
                                                        {0x200b, 0x200f},
                                                        {0x202a, 0x202e},
                                                        {0x2060, 0x206f},
                                                        {0xe000, 0xf8ff},
                                                        {0xfeff, 0xfeff},
                                                        {0xfff9, 0xfffb},
                                                        {0xe0000, 0xe007f},
                                                        {0xf0000, 0x10ffff}});

bool IsAmongCodes(std::span<const CodeRange> ranges, Word code) {
  return std::ranges::any_of(ranges, [&](CodeRange range) { return range.Has(code); });
}

locale_t UnicodeLocale() {
  static auto* const kLocale = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  if (kLocale == nullptr) throw Fault("text beyond ASCII needs the locale C.UTF-8; install it");
  return kLocale;
}

wint_t WideCode(Word code) { return static_cast<wint_t>(SmallValue(code)); }

}  // namespace

bool IsSpaceCode(Word code) {
  if (!IsAsciiCode(code)) return IsAmongCodes(kWideSpaceCodes, code);
  return CodeRange{'\t', '\r'}.Has(code) || CodeRange{0x1c, ' '}.Has(code);
}

bool IsLineBreakCode(Word code) { return IsAmongCodes(kLineBreakCodes, code); }

bool IsLetterCode(Word code) {
  if (IsAsciiCode(code)) return kCapitalCodes.Has(code) || kLowerCaseCodes.Has(code);
  return iswalpha_l(WideCode(code), UnicodeLocale()) != 0;
}

bool IsUpperCode(Word code) {
  if (IsAsciiCode(code)) return kCapitalCodes.Has(code);
  return iswupper_l(WideCode(code), UnicodeLocale()) != 0;
}

bool IsLowerCode(Word code) {
  if (IsAsciiCode(code)) return kLowerCaseCodes.Has(code);
  return iswlower_l(WideCode(code), UnicodeLocale()) != 0;
}

bool IsPrintableCode(Word code) {
  if (IsAsciiCode(code)) return CodeRange{' ', '~'}.Has(code);
  return !IsSpaceCode(code) && !IsAmongCodes(kUnseenCodes, code) &&
         iswprint_l(WideCode(code), UnicodeLocale()) != 0;
}

Word UpperCode(Word code) {
  if (IsAsciiCode(code)) return kLowerCaseCodes.Has(code) ? code - Small('a' - 'A') : code;
  return Small(towupper_l(WideCode(code), UnicodeLocale()));
}

Word LowerCode(Word code) {
  if (IsAsciiCode(code)) return kCapitalCodes.Has(code) ? code + Small('a' - 'A') : code;
  return Small(towlower_l(WideCode(code), UnicodeLocale()));
}

}  // namespace zermelo::rules
