// Writes and reads the bits that field_pattern.h describes.

#include <algorithm>
#include <bit>

#include "core/rules/runtime/coding/field_pattern.h"
#include "core/rules/runtime/coding/value_coding.h"
#include "core/rules/runtime/coding/value_format.h"
#include "core/rules/runtime/containers/dicts.h"
#include "core/rules/runtime/hot/pack_ints.h"
#include "core/rules/runtime/hot/texts.h"

namespace zermelo::rules {

// One try at writing a value. Leaves that do not fit the style leave bits that mean nothing.
class FieldPattern::Writer {
 public:
  Writer(const FieldPattern& pattern, Runtime& runtime, Style style, BitAppender& out)
      : pattern_(pattern), runtime_(runtime), style_(style), out_(out) {}

  // Gives the style to try next, which is the same if the value has been written.
  Style Write(Word value) {
    const Part& root = pattern_.root_;
    if (!(pattern_.is_int_list_ ? PutItems(root, ObjectOf(value)) : Put(root, value))) {
      return {Alphabet::kNone};
    }
    if (seen_ >> style_.width == 0) return style_;
    if (seen_ >> kMostWidth == 0) {
      return {style_.alphabet, static_cast<size_t>(std::bit_width(seen_))};
    }
    const bool is_last = pattern_.is_int_list_ && style_.alphabet == Alphabet::kInts;
    return {is_last ? Alphabet::kNone : Alphabet(static_cast<int>(style_.alphabet) + 1)};
  }

 private:
  static constexpr uint64_t kUnlisted = ~uint64_t{0};  // The number of a leaf that has none.

  // These return false if the value has another structure.

  [[gnu::always_inline]] bool Put(const Part& part, Word value) {
    if (part.form == Part::Form::kLeaf) {
      PutLeaves({&value, 1}, part.leaf);
      return true;
    }
    if (!Is(value, part.kind) || ObjectOf(value).subclass != part.subclass) return false;
    return part.form == Part::Form::kDict ? PutDict(part, value) : PutItems(part, ObjectOf(value));
  }

  bool PutItems(const Part& part, const Object& sequence) {
    out_.Put(sequence.size == part.size ? 1 : 0, 1);
    if (sequence.size != part.size) value_format::PutCount(sequence.size, out_);
    if (part.form == Part::Form::kText) {
      PutRow(sequence.span(), [this](Word code) { return RankOfCode(code); });
    } else if (part.parts.empty()) {
      PutLeaves(sequence.span(), part.leaf);
    } else {
      for (size_t i = 0; i < sequence.size; ++i) {
        if (!Put(part.at(i), sequence.items[i])) return false;
      }
    }
    return true;
  }

  bool PutDict(const Part& part, Word dict) {
    const std::span<Word> values(runtime_.heap.Allocate(part.size), part.size);
    if (!ValuesByKeys(runtime_, dict, part.start, values)) return false;
    size_t count = 0;
    for (size_t first = 0; first < part.size; first += 64) {
      const size_t keys = BitsInWord(part.size, first);
      uint64_t is_there = 0;
      for (size_t i = 0; i < keys; ++i) {
        const Word value = values[first + i];
        const uint64_t bit = value == kUnset ? 0 : 1;
        is_there |= bit << i;
        if (part.parts.empty()) values[count] = value;
        count += bit;
      }
      out_.Put(is_there, keys);
    }
    if (part.parts.empty()) PutLeaves(values.first(count), part.leaf);
    for (size_t i = 0; i < part.parts.size(); ++i) {
      if (values[i] != kUnset && !Put(part.parts[i], values[i])) return false;
    }
    return true;
  }

  [[gnu::always_inline]] void PutLeaves(std::span<const Word> leaves, Word like) {
    if (style_.alphabet == Alphabet::kNaturals) {
      PutRow(leaves, [&](Word leaf) { return AsNumber(leaf, like) >> 1; });
    } else if (style_.alphabet == Alphabet::kInts) {
      PutRow(leaves, [&](Word leaf) { return Zigzag(AsNumber(leaf, like)); });
    } else if (HasTag(like, Tag::kBool) && pattern_.bool_ranks_[0] + pattern_.bool_ranks_[1] == 1) {
      PutRow(leaves, [&](Word leaf) {
        return HasTag(leaf, Tag::kBool) ? pattern_.bool_ranks_[NumberOf(leaf)]
                                        : RankOfLeaf(leaf, like);
      });
    } else {
      PutRow(leaves, [&](Word leaf) { return RankOfLeaf(leaf, like); });
    }
  }

  template <typename NumberOfItem>
  [[gnu::always_inline]] void PutRow(std::span<const Word> items, NumberOfItem number_of) {
    const size_t width = style_.width;
    uint64_t seen = 0;
    uint64_t run = 0;
    size_t used = 0;
    for (const Word item : items) {
      if (used + width > 64) [[unlikely]] {
        out_.Put(run, used);
        run = used = 0;
      }
      const uint64_t number = number_of(item);
      seen |= number;
      run |= number << used;
      used += width;
    }
    out_.Put(run, used);
    seen_ |= seen;
  }

  // An immediate, which is too large for any width if the leaf is no int.
  Word AsNumber(Word leaf, Word like) const {
    if (IsImmediate(leaf)) [[likely]] {
      return leaf;
    }
    const Word number = TakingAfter(runtime_, leaf, like);
    return IsImmediate(number) ? number : Small(int64_t{1} << kMostWidth);
  }

  [[gnu::noinline]] uint64_t RankOfSymbol(Word symbol) const {
    const auto found = std::ranges::find(pattern_.symbols_, symbol);
    return found == pattern_.symbols_.end() ? kUnlisted : found - pattern_.symbols_.begin();
  }

  uint64_t RankOfCode(Word code) const {
    if (code / 2 < pattern_.ascii_ranks_.size()) [[likely]] {
      return pattern_.ascii_ranks_[code / 2];
    }
    return RankOfSymbol(SymbolOfCode(code));
  }

  uint64_t RankOfLeaf(Word leaf, Word like) const {
    if (IsText(leaf)) return ObjectOf(leaf).size == 1 ? RankOfCode(ItemsOf(leaf)[0]) : kUnlisted;
    if (leaf == kNotImplemented) return kUnlisted;  // It looks like a character's symbol.
    const bool is_as_it_stands = leaf == like || leaf == kNone;
    return RankOfSymbol(is_as_it_stands ? leaf : TakingAfter(runtime_, leaf, like));
  }

  const FieldPattern& pattern_;
  Runtime& runtime_;
  const Style style_;
  BitAppender& out_;
  uint64_t seen_ = 0;  // The numbers of all the leaves together.
};

class FieldPattern::Reader {
 public:
  Reader(const FieldPattern& pattern, Runtime& runtime, Style style, BitReader& in)
      : symbols_(pattern.symbols_.data()), runtime_(runtime), style_(style), in_(in) {}

  Word Take(const Part& part) {
    if (part.form == Part::Form::kDict) return TakeDict(part);
    if (Word leaf = 0; part.form == Part::Form::kLeaf) {
      TakeLeaves({&leaf, 1});
      return leaf;
    }
    Object& sequence =
        runtime_.heap.New(part.kind, in_.Take(1) == 1 ? part.size : value_format::TakeCount(in_));
    sequence.access = Object::Access::kReadOnly;
    sequence.subclass = part.subclass;
    if (part.form == Part::Form::kText) {
      TakeRow(sequence.span(), [this](uint64_t rank) { return NumberOf(symbols_[rank]); });
    } else if (part.parts.empty()) {
      TakeLeaves(sequence.span());
    } else {
      for (size_t i = 0; i < sequence.size; ++i) sequence.items[i] = Take(part.at(i));
    }
    return WordOf(sequence);
  }

 private:
  Word TakeDict(const Part& part) {
    const size_t words = WordsFor(part.size);
    const std::span<uint64_t> is_there(runtime_.heap.Allocate(words + part.size), words);
    Word* const values = is_there.data() + words;
    size_t count = 0;
    for (size_t i = 0; i < words; ++i) {
      is_there[i] = in_.Take(BitsInWord(part.size, 64 * i));
      count += std::popcount(is_there[i]);
    }
    if (part.parts.empty()) TakeLeaves({values, count});
    for (size_t i = 0, taken = 0; i < part.parts.size(); ++i) {
      if ((is_there[i / 64] >> i % 64 & 1) != 0) values[taken++] = Take(part.parts[i]);
    }
    return DictWithKeys(runtime_, part.start, is_there, values);
  }

  void TakeLeaves(std::span<Word> leaves) {
    if (style_.alphabet == Alphabet::kNaturals) {
      TakeRow(leaves, [](uint64_t number) { return 2 * number; });
    } else if (style_.alphabet == Alphabet::kInts) {
      TakeRow(leaves, [](uint64_t number) { return FromZigzag(number); });
    } else {
      TakeRow(leaves, [this](uint64_t rank) {
        const Word symbol = symbols_[rank];
        return HasTag(symbol, Tag::kSignal) ? WordOf(Character(runtime_, NumberOf(symbol)))
                                            : symbol;
      });
    }
  }

  template <typename ItemOfNumber>
  [[gnu::always_inline]] void TakeRow(std::span<Word> items, ItemOfNumber item_of) {
    const size_t width = style_.width;
    const uint64_t mask = (uint64_t{1} << width) - 1;
    while (!items.empty()) {
      const size_t count = items.size() * width <= 64 ? items.size() : 64 / width;
      uint64_t run = in_.Take(count * width);
      for (Word& item : items.first(count)) {
        item = item_of(run & mask);
        run >>= width;
      }
      items = items.subspan(count);
    }
  }

  const Word* symbols_;
  Runtime& runtime_;
  const Style style_;
  BitReader& in_;
};

bool FieldPattern::Put(Runtime& runtime, Word value, BitAppender& out) const {
  const size_t start = 64 * out.index + out.used;
  const uint64_t held = out.held;
  for (Style style = usual_; style.alphabet != Alphabet::kNone;) {
    if (style == usual_) {
      out.Put(0b11, 2);
    } else {
      const uint64_t number =
          (style.width - 1) << kAlphabetBits | static_cast<uint64_t>(style.alphabet);
      out.Put(number << 2 | 0b01, 2 + kAlphabetBits + kWidthBits);
    }
    const Style next = Writer(*this, runtime, style, out).Write(value);
    if (next == style) return true;
    style = next;
    out = {out.out, start / 64, held, start % 64};
  }
  out.Put(0, 1);
  return false;
}

Word FieldPattern::Take(Runtime& runtime, BitReader& in) const {
  if (in.Take(1) == 0) return kUnset;
  Style style = usual_;
  if (in.Take(1) == 0) {
    style.alphabet = static_cast<Alphabet>(in.Take(kAlphabetBits));
    style.width = in.Take(kWidthBits) + 1;
  }
  return Reader(*this, runtime, style, in).Take(root_);
}

}  // namespace zermelo::rules
