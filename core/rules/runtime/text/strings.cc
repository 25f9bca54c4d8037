#include "core/rules/runtime/text/strings.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/base/text.h"
#include "core/rules/limits.h"
#include "core/rules/runtime/hot/texts.h"
#include "core/rules/runtime/numbers/integers.h"
#include "core/rules/runtime/objects.h"
#include "core/rules/runtime/text/characters.h"
#include "core/rules/syntax/utf8.h"

namespace zermelo::rules {
namespace {

struct AsciiTextTable {
  constexpr AsciiTextTable() {
    Word code = 0;
    for (OneCharacterText& text : texts) {
      text = {{Object::Kind::kText, Object::Access::kPermanent, Class::kObject, 0, 1, &text.code},
              code};
      code += Small(1);
    }
  }

  std::array<OneCharacterText, kAsciiCodes> texts{};
};

constinit AsciiTextTable ascii_text_table;  // Nothing changes it.

bool TextOccursAt(Runtime& runtime, TextSpan text, TextSpan part, size_t at) {
  if (!part.empty() && text[at] != part[0]) return false;
  runtime.budget.Poll();
  return std::ranges::equal(text.subspan(at, part.size()), part);
}

bool IsOneOfAscii(Word code, std::string_view choices) {
  return std::ranges::any_of(choices, [&](char choice) { return Small(choice) == code; });
}

// It is 36 or more for a character that is a digit in no base.
int64_t ValueOfDigitCode(Word code) {
  if (IsDigitCode(code)) return SmallValue(code) - '0';
  return IsAsciiCode(code) && IsLetterCode(code) ? SmallValue(LowerCode(code)) - 'a' + 10 : 36;
}

// Takes "0x" or the like, and a "_" after it, if `radix` is 0 or agrees. Gives the base it implies,
// or else `radix`.
int64_t TakeRadixPrefix(TextScanner& scanner, int64_t radix) {
  for (const auto& [letters, implied] : {std::pair("bB", 2), {"oO", 8}, {"xX", 16}}) {
    TextScanner ahead = scanner;
    if ((radix == 0 || radix == implied) && ahead.TakeOneOf("0") != 0 &&
        ahead.TakeOneOf(letters) != 0) {
      ahead.TakeOneOf("_");
      scanner = ahead;
      return implied;
    }
  }
  return radix;
}

// Gives kUnset unless they are digits, with at most one "_" between any two.
Word IntOfDigits(Runtime& runtime, TextSpan digits, int64_t radix) {
  constexpr int64_t kMostExtended = int64_t{1} << 56;  // With another digit it is still immediate.
  int64_t number = 0;
  bool is_long = false;
  bool follows_digit = false;
  for (const Word code : digits) {
    if (std::exchange(follows_digit, code != Small('_')) && code == Small('_')) continue;
    const int64_t digit = ValueOfDigitCode(code);
    if (digit >= radix) return kUnset;
    is_long = is_long || number > kMostExtended;
    if (!is_long) number = number * radix + digit;
  }
  if (!follows_digit) return kUnset;
  if (!is_long) return Small(number);
  runtime.budget.Poll();
  std::string bare = ToUtf8(digits);
  std::erase(bare, '_');
  return FromMpz(runtime.heap, mpz_class(bare, static_cast<int>(radix)).get_mpz_t());
}

}  // namespace

OneCharacterText* AsciiTexts() { return ascii_text_table.texts.data(); }

Word NewText(Heap& heap, TextSpan text) {
  if (text.size() == 1 && IsAsciiCode(text[0])) return WordOf(AsciiTexts()[text[0] / 2].object);
  return WordOf(heap.Copy(Object::Kind::kText, text));
}

Word FromUtf8(Heap& heap, std::string_view text) {
  Object& object = heap.New(Object::Kind::kText, text.size());
  for (object.size = 0; !text.empty(); ++object.size) {
    Word code = Small(static_cast<unsigned char>(text[0]));
    if (IsAsciiCode(code)) {
      text.remove_prefix(1);
    } else {
      code = Small(TakeCharacter(text).value_or(kReplacementCharacter));
    }
    object.items[object.size] = code;
  }
  return WordOf(object);
}

std::string ToUtf8(TextSpan text) {
  std::string bytes;
  for (const Word code : text) AppendUtf8(static_cast<char32_t>(SmallValue(code)), bytes);
  return bytes;
}

std::string QuoteForMessage(TextSpan text) { return Quote(ToUtf8(text)); }

int64_t SearchText(Runtime& runtime, TextSpan text, TextSpan part, size_t from) {
  for (size_t at = from; at + part.size() <= text.size(); ++at) {
    if (TextOccursAt(runtime, text, part, at)) return Signed(at);
  }
  return -1;
}

int64_t SearchTextBackwards(Runtime& runtime, TextSpan text, TextSpan part) {
  for (int64_t at = std::ssize(text) - std::ssize(part); at >= 0; --at) {
    if (TextOccursAt(runtime, text, part, at)) return at;
  }
  return -1;
}

int64_t CountInText(Runtime& runtime, TextSpan text, TextSpan part) {
  if (part.size() == 1) return std::ranges::count(text, part[0]);
  const size_t stride = std::max<size_t>(part.size(), 1);
  int64_t count = 0;
  for (int64_t at = SearchText(runtime, text, part); at >= 0; ++count) {
    at = SearchText(runtime, text, part, at + stride);
  }
  return count;
}

TextSpan WithoutOuterSpaces(TextSpan text) {
  while (!text.empty() && IsSpaceCode(text.front())) text = text.subspan(1);
  while (!text.empty() && IsSpaceCode(text.back())) text = text.first(text.size() - 1);
  return text;
}

void TextBuilder::AddCode(Word code, size_t times) { std::fill_n(Extend(times), times, code); }

void TextBuilder::AddAscii(std::string_view piece) {
  std::ranges::transform(piece, Extend(piece.size()), [](char letter) { return Small(letter); });
}

Word* TextBuilder::Extend(size_t count) {
  if (count > room_.size() - size_) [[unlikely]] {
    CheckItemCount(size_ + count);
    const size_t capacity = std::clamp(2 * size_, size_ + count, kMostItems);
    Word* larger = heap_.Allocate(capacity);
    CopyWords(room_.first(size_), larger);
    room_ = {larger, capacity};
  }
  return room_.data() + std::exchange(size_, size_ + count);
}

TextSpan TextScanner::Take(size_t count) {
  return std::exchange(rest_, rest_.subspan(count)).first(count);
}

char TextScanner::TakeOneOf(std::string_view choices) {
  if (at_end() || !IsOneOfAscii(rest_[0], choices)) return 0;
  return static_cast<char>(SmallValue(Take(1)[0]));
}

TextSpan TextScanner::TakeUntil(std::string_view stops) {
  return Take(std::ranges::find_if(rest_, [&](Word code) { return IsOneOfAscii(code, stops); }) -
              rest_.begin());
}

int64_t TextScanner::TakeCount() {
  int64_t count = -1;
  while (!at_end() && IsDigitCode(rest_[0])) {
    count = std::max<int64_t>(count, 0) * 10 + ValueOfDigitCode(Take(1)[0]);
    CheckItemCount(count);
  }
  return count;
}

Object& NewCharacter(Runtime& runtime, Word code) {
  return runtime.heap.Copy(Object::Kind::kText, {&code, 1});
}

Word Chr(Runtime& runtime, Word code) {
  if (!IsImmediate(code) || code > Small(0x10ffff) ||
      !IsCharacter(static_cast<char32_t>(code / 2))) {
    throw Fault(fmt::format("no character has the code {}", Brief(ToInteger(code))));
  }
  return WordOf(Character(runtime, code));
}

Word Ord(Runtime& /*runtime*/, Word text) {
  if (ObjectOf(text).size == 1) return ItemsOf(text)[0];
  throw Fault(fmt::format("ord needs one character, but is given {}", Quote(ToUtf8(text))));
}

Word ParseInt(Runtime& runtime, Word text, Word base) {
  const int64_t given = Saturate(base);
  if (given < 0 || given == 1 || given > 36) {
    throw Fault("the base of int must be from 2 to 36, or 0");
  }
  if (ObjectOf(text).size > 2 * kMostIntegerBits) {
    throw Fault(fmt::format("this text is too long for the limit of {} bits", kMostIntegerBits),
                Reason::kLimitPassed);
  }
  TextScanner scanner(WithoutOuterSpaces(ItemsOf(text)));
  const bool negative = scanner.TakeOneOf("+-") == '-';
  const int64_t radix = TakeRadixPrefix(scanner, given);
  const Word size = IntOfDigits(runtime, scanner.rest(), radix == 0 ? 10 : radix);
  // As in a literal, no number but zero begins with 0 unless its base is stated.
  if (size == kUnset || (radix == 0 && size != 0 && scanner.rest()[0] == Small('0'))) {
    throw Fault::Raised("ValueError",
                        fmt::format("{} is not an integer in base {}", Quote(ToUtf8(text)), given));
  }
  return negative ? Subtract(runtime, Small(0), size) : size;
}

Word FindText(Runtime& runtime, Word text, Word part) {
  return Small(SearchText(runtime, ItemsOf(text), ItemsOf(part)));
}

Word CountText(Runtime& runtime, Word text, Word part) {
  return Small(CountInText(runtime, ItemsOf(text), ItemsOf(part)));
}

Word Join(Runtime& runtime, Word separator, Word texts) {
  const auto text_of = [&](Word piece) {
    const Word text = IsText(piece) ? piece : Plain(runtime, piece);
    if (IsText(text)) return ItemsOf(text);
    throw Fault(fmt::format("join needs strings, not {}; write str(x) for x in ...",
                            TypeName(runtime, piece)));
  };
  const std::span<const Word> pieces = ItemsOf(texts);
  size_t size = pieces.empty() ? 0 : (pieces.size() - 1) * ObjectOf(separator).size;
  for (const Word piece : pieces) size += text_of(piece).size();
  const Object& whole = runtime.heap.New(Object::Kind::kText, size);
  Word* out = whole.items;
  for (size_t i = 0; i < pieces.size(); ++i) {
    if (i > 0) out = std::ranges::copy(ItemsOf(separator), out).out;
    out = std::ranges::copy(text_of(pieces[i]), out).out;
  }
  return WordOf(whole);
}

}  // namespace zermelo::rules
