// Strings, which are sequences of code points.

#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "core/rules/runtime/hot/runtime.h"

namespace zermelo::rules {

// A string's items, or some of them. No string ever changes, so this may be kept across any call.
using TextSpan = std::span<const Word>;

// Every string of one ASCII character, by its code.
OneCharacterText* AsciiTexts();

// A string of one ASCII character is a permanent one, which all threads share.
Word NewText(Heap& heap, TextSpan text);
Word FromUtf8(Heap& heap, std::string_view text);
std::string ToUtf8(TextSpan text);
inline std::string ToUtf8(Word text) { return ToUtf8(ItemsOf(text)); }
// For a message: in quotes, and cut short if it is long.
std::string QuoteForMessage(TextSpan text);

// The first index of `part` that is at least `from`, or -1.
int64_t SearchText(Runtime& runtime, TextSpan text, TextSpan part, size_t from = 0);
// The last index of `part`, or -1.
int64_t SearchTextBackwards(Runtime& runtime, TextSpan text, TextSpan part);
// Those that overlap are not counted.
int64_t CountInText(Runtime& runtime, TextSpan text, TextSpan part);
TextSpan WithoutOuterSpaces(TextSpan text);

// Makes a string from pieces. While it is short, it takes nothing from the heap.
class TextBuilder {
 public:
  explicit TextBuilder(Heap& heap) : heap_(heap) {}
  TextBuilder(const TextBuilder&) = delete;
  TextBuilder& operator=(const TextBuilder&) = delete;

  void Add(TextSpan piece) { CopyWords(piece, Extend(piece.size())); }
  void AddCode(Word code, size_t times = 1);
  void AddAscii(std::string_view piece);

  Word Finish() const { return NewText(heap_, room_.first(size_)); }

 private:
  // Gives the place of `count` more items.
  Word* Extend(size_t count);

  Heap& heap_;
  std::array<Word, 64> first_room_;
  std::span<Word> room_ = first_room_;
  size_t size_ = 0;
};

// Takes a string apart from the front.
class TextScanner {
 public:
  explicit TextScanner(TextSpan text) : rest_(text) {}

  TextSpan rest() const { return rest_; }
  bool at_end() const { return rest_.empty(); }

  // REQUIRES: there are so many left.
  TextSpan Take(size_t count);
  // Takes the next character if it is one of `choices`, and otherwise gives 0.
  char TakeOneOf(std::string_view choices);
  // Takes all that comes before the first of `stops`, or before the end.
  TextSpan TakeUntil(std::string_view stops);
  // Takes decimal digits, and gives -1 if there are none. Throws Fault past kMostItems.
  int64_t TakeCount();

 private:
  TextSpan rest_;
};

// Routines.
Word Chr(Runtime& runtime, Word code);
Word Ord(Runtime& runtime, Word text);
// With a base of 0, the text's prefix gives the base.
Word ParseInt(Runtime& runtime, Word text, Word base);
Word FindText(Runtime& runtime, Word text, Word part);
Word CountText(Runtime& runtime, Word text, Word part);
// `texts` is a list or a tuple, whose items are checked.
Word Join(Runtime& runtime, Word separator, Word texts);

}  // namespace zermelo::rules
