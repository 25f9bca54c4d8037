// Makes a FieldPattern of a start value.

#include "core/rules/runtime/coding/field_pattern.h"

#include <algorithm>
#include <bit>
#include <string_view>
#include <utility>

#include "core/rules/ir/program.h"
#include "core/rules/runtime/classes/classes.h"
#include "core/rules/runtime/classes/flags.h"
#include "core/rules/runtime/containers/dicts.h"
#include "core/rules/runtime/hot/pack_ints.h"
#include "core/rules/runtime/objects.h"
#include "core/rules/runtime/text/strings.h"

namespace zermelo::rules {

class FieldPattern::Builder {
 public:
  explicit Builder(Runtime& runtime) : runtime_(runtime) {}

  std::optional<FieldPattern> Build(Word start) && {
    std::optional<Part> root = IsText(start) ? TextPart(start) : PartOf(start, 0);
    if (!root || root->form == Part::Form::kLeaf) return std::nullopt;
    pattern_.root_ = *std::move(root);
    ChooseStyle();
    AddOtherSymbols();
    return std::move(pattern_);
  }

 private:
  static constexpr int kMostDepth = 4;
  static constexpr size_t kMostParts = 1024;
  static constexpr size_t kMostSymbols = 256;

  // Leaves of one class take after one another in the same way.
  static bool AreAlike(const Part& a, const Part& b) {
    return a.form == Part::Form::kLeaf && b.form == Part::Form::kLeaf &&
           IsImmediate(a.leaf) == IsImmediate(b.leaf) &&
           HasTag(a.leaf, Tag::kBool) == HasTag(b.leaf, Tag::kBool);
  }

  // Gives its rank, unless there are too many.
  size_t AddSymbol(Word symbol) {
    std::vector<Word>& symbols = pattern_.symbols_;
    const auto rank = static_cast<size_t>(std::ranges::find(symbols, symbol) - symbols.begin());
    if (rank == symbols.size() && rank < kMostSymbols) symbols.push_back(symbol);
    return rank;
  }

  void AddCharacters(std::span<const Word> codes) {
    for (const Word code : codes) AddSymbol(SymbolOfCode(code));
  }

  Part TextPart(Word text) {
    has_text_ = true;
    AddCharacters(ItemsOf(text).first(std::min<size_t>(ObjectOf(text).size, kMostParts)));
    return {.form = Part::Form::kText, .kind = Object::Kind::kText, .size = ObjectOf(text).size};
  }

  // Returns false if it is no leaf.
  bool AddLeaf(Word leaf) {
    ++leaves_;
    if (IsImmediate(leaf)) {
      zigzags_ |= Zigzag(leaf);
      if (leaves_ <= kMostParts) AddSymbol(leaf);
      return true;
    }
    has_symbols_ = true;
    if (IsText(leaf)) {
      has_text_ = true;
      AddCharacters(ItemsOf(leaf));
    } else if (HasTag(leaf, Tag::kBool)) {
      pattern_.bool_ranks_ = {AddSymbol(kFalse), AddSymbol(kTrue)};
    } else if (leaf == kNone) {
      AddSymbol(leaf);
    } else if (Is(leaf, Object::Kind::kInstance) &&
               FlavourOf(runtime_, ClassOf(runtime_, leaf)) == Flavour::kEnum) {
      const std::span<const Word> members = EnumMembers(runtime_, ClassOf(runtime_, leaf));
      // Symbols go by address, and a flag without a name has many.
      if (members.size() > kMostSymbols || !IsNamedMember(leaf)) return false;
      if (AddSymbol(leaf) + 1 == pattern_.symbols_.size()) {
        for (const Word member : members) AddSymbol(member);
      }
    } else {
      return false;
    }
    return true;
  }

  std::optional<Part> PartOf(Word value, int depth) {
    if (IsText(value) && ObjectOf(value).size != 1) return TextPart(value);
    if (!IsListOrTuple(value) && !IsDict(value)) {
      return AddLeaf(value) ? std::optional(Part{.leaf = value}) : std::nullopt;
    }
    const Object& object = ObjectOf(value);
    if (depth == kMostDepth || ++containers_ > kMostParts) return std::nullopt;
    Part part{Part::Form::kSequence, object.kind, object.subclass, object.size, value};
    if (!IsDict(value)) return WithItems(std::move(part), object.span(), depth);
    if (object.subclass == Class::kDefaultDict || !CanLendKeys(value)) return std::nullopt;
    std::vector<Word> values;
    ForEachEntry(value, [&](Word /*key*/, Word item) { values.push_back(item); });
    part.form = Part::Form::kDict;
    part.size = values.size();
    return WithItems(std::move(part), values, depth);
  }

  std::optional<Part> WithItems(Part whole, std::span<const Word> items, int depth) {
    Poll(runtime_);
    bool is_row = true;
    for (const Word item : items) {
      std::optional<Part> part = PartOf(item, depth + 1);
      if (!part) return std::nullopt;
      is_row = is_row && AreAlike(whole.parts.empty() ? *part : whole.parts[0], *part);
      if (whole.parts.size() < kMostParts) whole.parts.push_back(*std::move(part));
    }
    if (!is_row) {
      containers_ += items.size();
      return items.size() <= kMostParts ? std::optional(std::move(whole)) : std::nullopt;
    }
    if (!items.empty()) whole.leaf = items[0];
    whole.parts = {};
    return whole;
  }

  // A board that starts empty will hold the marks of two players. They are allowed for from the
  // start, unless it is so large that they might cost a word that a board of bits would save.
  void ChooseStyle() {
    constexpr size_t kMostRoomyLeaves = 28;
    Style& style = pattern_.usual_;
    uint64_t greatest = zigzags_ / 2;
    if (has_text_ || has_symbols_) {
      style.alphabet = Alphabet::kSymbols;
      greatest = std::max<size_t>(pattern_.symbols_.size(), 1) - 1;
    } else if (zigzags_ % 2 == 1) {
      style.alphabet = Alphabet::kInts;
      greatest = zigzags_;
    }
    const uint64_t least = has_text_ || leaves_ <= kMostRoomyLeaves ? 2 : 1;
    style.width = std::min<size_t>(std::bit_width(greatest | least), kMostWidth);
  }

  void AddOtherSymbols() {
    constexpr int64_t kMostListedInt = 9;
    AddCharacters(ItemsOf(FromUtf8(runtime_.heap, runtime_.program.letters)));
    if (pattern_.root_.form != Part::Form::kText) {
      for (const Word leaf : {kNone, Small(0), Small(1), Small(2), Small(-1), kFalse, kTrue}) {
        AddSymbol(leaf);
      }
      for (int64_t number = 3; number <= kMostListedInt; ++number) AddSymbol(Small(number));
    }
    std::vector<Word>& symbols = pattern_.symbols_;
    std::array<bool, 128> is_listed{};
    for (size_t rank = 0; rank < symbols.size(); ++rank) {
      const uint64_t code = NumberOf(symbols[rank]) / 2;
      if (!HasTag(symbols[rank], Tag::kSignal) || code >= is_listed.size()) continue;
      is_listed[code] = true;
      pattern_.ascii_ranks_[code] = static_cast<uint16_t>(rank);
    }
    // Small letters come first, then capitals, and then digits.
    for (const size_t first : {96, 64, 32, 0}) {
      for (size_t code = first; code < first + 32; ++code) {
        if (is_listed[code]) continue;
        pattern_.ascii_ranks_[code] = static_cast<uint16_t>(symbols.size());
        symbols.push_back(SymbolOfCode(2 * code));
      }
    }
  }

  Runtime& runtime_;
  FieldPattern pattern_;
  size_t containers_ = 0;
  size_t leaves_ = 0;
  uint64_t zigzags_ = 0;  // Of all the ints together.
  bool has_text_ = false;
  bool has_symbols_ = false;
};

std::optional<FieldPattern> FieldPattern::Of(Runtime& runtime, Word start) {
  return Builder(runtime).Build(start);
}

size_t FieldPattern::usual_item_bits() const {
  if (root_.form == Part::Form::kText) return usual_.width;
  const bool is_row = root_.form == Part::Form::kSequence && root_.parts.empty() &&
                      root_.subclass == Class::kObject && root_.size > 0;
  return is_row && usual_.alphabet == Alphabet::kNaturals ? usual_.width : 0;
}

FieldPattern FieldPattern::OfIntList(Runtime& runtime, Word start) {
  FieldPattern pattern = Of(runtime, start).value_or(FieldPattern());
  if (pattern.usual_.alphabet == Alphabet::kSymbols) pattern.usual_ = {};
  pattern.root_ = {.form = Part::Form::kSequence, .size = pattern.root_.size};
  pattern.is_int_list_ = true;
  return pattern;
}

}  // namespace zermelo::rules
