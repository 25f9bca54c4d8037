#include "core/rules/runtime/labels.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/strings/str_replace.h"
#include "core/base/text.h"
#include "core/rules/limits.h"
#include "core/rules/runtime/numbers/integers.h"
#include "core/rules/runtime/text/strings.h"

namespace zermelo::rules {
namespace {

constexpr uint64_t kSeed = 0x243f6a8885a308d3;

// One to one in either argument.
uint64_t Mix(uint64_t hash, uint64_t more) {
  hash = (hash ^ more) * 0x9e3779b97f4a7c15;
  hash = (hash ^ hash >> 32) * 0xd6e8feb86659fd93;
  return hash ^ hash >> 32;
}

// Visits the ints and strings.
template <typename Visitor>
void ForEachPiece(std::span<const Word> label, Visitor visit) {
  for (const Word item : label) {
    if (Is(item, Object::Kind::kList) || Is(item, Object::Kind::kTuple)) {
      for (const Word piece : ItemsOf(item)) visit(piece);
    } else {
      visit(item);
    }
  }
}

// The immediate int that is written exactly so, if there is one.
std::optional<Word> SpeltInt(std::span<const Word> text) {
  const bool negative = !text.empty() && text[0] == Small('-');
  const std::span<const Word> digits = text.subspan(negative ? 1 : 0);
  if (digits.empty() || (digits[0] == Small('0') && text.size() > 1)) return std::nullopt;
  int64_t number = 0;
  for (const Word code : digits) {
    const int64_t digit = SmallValue(code) - '0';
    if (digit < 0 || digit > 9 || std::abs(number) > (int64_t{1} << 62) / 10) return std::nullopt;
    number = number * 10 + (negative ? -digit : digit);
  }
  return FitsSmall(number) ? std::optional(Small(number)) : std::nullopt;
}

// NUL and Unicode's white space but for the space, which cannot be typed in a list of moves.
bool IsBlank(int64_t code) {
  if (code >= ' ' && code < 0x85) return false;
  constexpr std::u32string_view kOthers = U"\x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000";
  return code == 0 || (code >= '\t' && code <= '\r') || (code >= 0x2000 && code <= 0x200a) ||
         kOthers.find(static_cast<char32_t>(code)) != std::u32string_view::npos;
}

}  // namespace

// What stands between colons is an int where it spells one, so "1:2" matches (1, 2).
void ForEachAtom(Word piece, absl::FunctionRef<void(uint64_t)> visit) {
  if (piece == kNone) throw Fault("a label cannot be None");
  uint64_t letters = kSeed;
  if (!Is(piece, Object::Kind::kText)) {
    for (const char digit : ToInteger(piece).ToString()) letters = Mix(letters, Small(digit));
    visit(letters | 1);
    return;
  }
  const std::span<const Word> codes = ItemsOf(piece);
  size_t start = 0;
  for (size_t i = 0; i <= codes.size(); ++i) {
    if (i == codes.size() || codes[i] == Small(':') || codes[i] == Small(',')) {
      visit(SpeltInt(codes.subspan(start, i - start)).value_or(letters | 1));
      letters = kSeed;
      if (i + 1 < codes.size() && codes[i] == Small(',') && codes[i + 1] == Small(' ')) ++i;
      start = i + 1;
    } else if (IsBlank(SmallValue(codes[i]))) {
      throw Fault(
          fmt::format("this label has the blank character U+{:04X}, which cannot be typed in a "
                      "move; use a tuple, written with ':'",
                      SmallValue(codes[i])));
    } else {
      letters = Mix(letters, codes[i]);
    }
  }
}

std::string LabelText(std::span<const Word> label) {
  std::string text;
  const char* separator = "";
  ForEachPiece(label, [&](Word piece) {
    text += std::exchange(separator, ":");
    text += Is(piece, Object::Kind::kText)
                ? absl::StrReplaceAll(ToUtf8(piece), {{", ", ":"}, {",", ":"}})
                : ToInteger(piece).ToString();
  });
  return text;
}

uint64_t LabelSet::Hash(std::span<const Word> label) const {
  uint64_t hash = kSeed;
  size_t length = 0;  // Never more than that of the text.
  bool is_empty = true;
  ForEachPiece(label, [&](Word piece) {
    is_empty = length == 0 && Is(piece, Object::Kind::kText) && ItemsOf(piece).empty();
    length += IsObject(piece) ? ObjectOf(piece).size + 1 : 1;
    if (length > kMostLabelLength) {
      throw Fault(fmt::format("this label passes the limit of {} characters", kMostLabelLength),
                  Reason::kLimitPassed);
    }
    if (IsImmediate(piece)) {
      hash = Mix(hash, piece);
    } else {
      budget_.Poll();
      ForEachAtom(piece, [&](uint64_t atom) { hash = Mix(hash, atom); });
    }
  });
  if (is_empty)
    throw Fault("this label is empty, so it cannot be typed; use a word such as 'pass'");
  return hash;
}

void LabelSet::Add(std::span<const Word> label) {
  if (++count_ > kMostMoves) {
    throw Fault(fmt::format("this position passes the limit of {} moves", kMostMoves),
                Reason::kLimitPassed);
  }
  if (rising_.size() + 1 == count_ && label.size() == 1 && IsImmediate(label[0]) &&
      (rising_.empty() || IntLess(rising_.back(), label[0]))) {
    rising_.push_back(label[0]);
    return;
  }
  while (count_ * 2 > slots_.size()) Grow();
  for (const Word number : rising_) {
    budget_.Poll();
    Insert(Mix(kSeed, number));
  }
  rising_.Truncate(0);
  if (!Insert(Hash(label))) {
    throw Fault(
        fmt::format("two moves of one position have the label {}; give each its own, such "
                    "as a tuple of everything that is chosen",
                    Quote(LabelText(label))));
  }
}

bool LabelSet::Insert(uint64_t hash) {
  for (size_t at = hash;; ++at) {
    Slot& slot = slots_[at & (slots_.size() - 1)];
    if (slot.generation != generation_) {
      slot = {hash, generation_};
      return true;
    }
    if (slot.hash == hash) return false;
  }
}

void LabelSet::Grow() {
  const Array<Slot> old =
      std::exchange(slots_, Array<Slot>(budget_, std::max<size_t>(32, 2 * slots_.size())));
  for (const Slot& slot : old) {
    if (slot.generation == generation_) Insert(slot.hash);
  }
}

}  // namespace zermelo::rules
