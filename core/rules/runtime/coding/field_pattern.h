// Packs a field whose value is laid out like its start value: a string, or lists, tuples and dicts
// of ints, characters and other small things, which are its leaves.
//
// Only what differs from the start value's structure is written: a bit for each sequence, with its
// length if that is another, and for each dict, which of the start value's keys it has. Every leaf
// of one value takes the same number of bits, in one of three alphabets. A value is first written
// in the style that suits the start value, and again in a wider one if a leaf did not fit. So the
// bits depend on the value alone, and a position has one packing for as long as its game lasts.
//
//     | 0 | ...the field's general coding                 if it does not follow the pattern
//     | 1 | 1 | structure and leaves                      in the usual style
//     | 1 | 0 | alphabet | width | structure and leaves   in another

#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/rules/runtime/hot/bits.h"
#include "core/rules/runtime/hot/runtime.h"

namespace zermelo::rules {

class FieldPattern {
 public:
  // It is absent unless `start`, which is permanent, is made of such things.
  static std::optional<FieldPattern> Of(Runtime& runtime, Word start);
  // For a field that makes a list of any sequence of ints. `start` may be kUnset.
  static FieldPattern OfIntList(Runtime& runtime, Word start);

  // Writes only the 0, and returns false, if the value does not follow the pattern. Values come
  // back as from EncodeField, and are the same position if they are there.
  bool Put(Runtime& runtime, Word value, BitAppender& out) const;
  // Gives kUnset if Put returned false.
  Word Take(Runtime& runtime, BitReader& in) const;

  // A row that is as long as the start value, and in the usual style, begins with this many ones.
  static constexpr size_t kUsualHeaderBits = 3;
  // If it is then a plain list or tuple of naturals, or a string, the width of each item. Otherwise
  // 0.
  size_t usual_item_bits() const;
  // REQUIRES: it is a string, and the rank has no more bits than that.
  Word CodeOfRank(size_t rank) const { return NumberOf(symbols_[rank]); }

 private:
  class Builder;
  class Writer;
  class Reader;

  enum class Alphabet : uint8_t { kNaturals, kInts, kSymbols, kNone };

  struct Style {
    bool operator==(const Style&) const = default;

    Alphabet alphabet = Alphabet::kNaturals;
    size_t width = 1;
  };

  // A part of the start value.
  struct Part {
    enum class Form : uint8_t { kLeaf, kText, kSequence, kDict };

    // Items beyond the start value's are like its first.
    const Part& at(size_t index) const { return parts[index < parts.size() ? index : 0]; }

    Form form = Form::kLeaf;
    Object::Kind kind = Object::Kind::kList;
    Class subclass = Class::kObject;
    size_t size = 0;
    Word start = kNone;
    Word leaf = kNone;        // What a leaf takes after, or each item if there are no `parts`.
    std::vector<Part> parts;  // Empty if its items are leaves of one class.
  };

  static constexpr size_t kAlphabetBits = 2;
  static constexpr size_t kWidthBits = 5;
  static constexpr size_t kMostWidth = size_t{1} << kWidthBits;

  // A symbol is a leaf's Word, or for a character, this.
  static constexpr Word SymbolOfCode(Word code) { return Tagged(Tag::kSignal, code); }

  Part root_;
  Style usual_;
  bool is_int_list_ = false;
  std::vector<Word> symbols_;  // The likeliest first.
  std::array<uint64_t, 2> bool_ranks_{};
  std::array<uint16_t, 128> ascii_ranks_{};  // Among `symbols_`.
};

}  // namespace zermelo::rules
