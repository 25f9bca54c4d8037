#include "core/rules/runtime/strings.h"

#include <fmt/core.h>

#include <algorithm>

#include "absl/strings/ascii.h"
#include "core/base/text.h"
#include "core/rules/limits.h"
#include "core/rules/runtime/integers.h"
#include "core/rules/runtime/sets.h"
#include "core/rules/syntax/utf8.h"

namespace zermelo::rules {
namespace {

int64_t Search(Runtime& runtime, std::span<const Word> text, std::span<const Word> part,
               size_t from) {
  for (size_t at = from; at + part.size() <= text.size(); ++at) {
    runtime.budget.Poll();
    if (std::ranges::equal(text.subspan(at, part.size()), part)) return Signed(at);
  }
  return -1;
}

class Writer {
 public:
  explicit Writer(Runtime& runtime) : runtime_(runtime), charge_(runtime.budget) {}

  void Repr(Word value, const Shape& shape) {
    if (value == kNone) {
      Add("None");
      return;
    }
    switch (shape.kind) {
      case Kind::kBool:
        Add(value == 0 ? "False" : "True");
        break;
      case Kind::kInt:
        Add(ToInteger(value).ToString());
        break;
      case Kind::kText:
        Add(Datum::Text(ToUtf8(value)).ToLiteral());
        break;
      case Kind::kOutcome:
        Add(kOutcomeNames[SmallValue(value)]);
        break;
      case Kind::kSet:
        Set(value);
        break;
      case Kind::kRange:
        Items("range(", ItemsOf(value).first(ItemsOf(value)[2] == Small(1) ? 2 : 3), {}, ")");
        break;
      case Kind::kState:
        State(value);
        break;
      default:
        Sequence(ObjectOf(value), shape);
    }
  }

  std::string text() && { return std::move(text_); }

 private:
  void Add(std::string_view piece) {
    runtime_.budget.Poll();
    CheckItemCount(text_.size() + piece.size());
    charge_.Add(piece.size());
    text_ += piece;
  }

  // With no `shapes` the items are ints, and with one they all have it.
  void Items(std::string_view opener, std::span<const Word> items, std::span<const Shape> shapes,
             std::string_view closer) {
    const Shape number{Kind::kInt};
    Add(opener);
    for (size_t i = 0; i < items.size(); ++i) {
      if (i > 0) Add(", ");
      Repr(items[i], shapes.empty() ? number : shapes[i % shapes.size()]);
    }
    Add(closer);
  }

  void Set(Word set) {
    Items(set == 0 ? "set(" : "{", Members(set).span(), {}, set == 0 ? ")" : "}");
  }

  void Sequence(const Object& object, const Shape& shape) {
    if (object.kind == Object::Kind::kList) {
      Items("[", object.span(), shape.items, "]");
    } else {
      Items("(", object.span(), shape.items, object.size == 1 ? ",)" : ")");
    }
  }

  void State(Word state) {
    Add("State(");
    const Word* value = ObjectOf(state).items;
    for (const Field& field : runtime_.program.fields) {
      Add(field.name + "=");
      Repr(*value++, ShapeOf(field.type));
      Add(", ");
    }
    Add(fmt::format("turn={})", SmallValue(*value)));
  }

  Runtime& runtime_;
  MemoryCharge charge_;
  std::string text_;
};

}  // namespace

Word FromUtf8(Heap& heap, std::string_view text) {
  Object& object = heap.New(Object::Kind::kText, text.size());
  for (object.size = 0; !text.empty(); ++object.size) {
    object.items[object.size] = Small(TakeCharacter(text).value_or(kReplacementCharacter));
  }
  return WordOf(object);
}

std::string ToUtf8(Word text) {
  std::string bytes;
  for (const Word code : ItemsOf(text)) AppendUtf8(static_cast<char32_t>(SmallValue(code)), bytes);
  return bytes;
}

std::string Write(Runtime& runtime, Word value, const Shape& shape, bool as_repr) {
  if (shape.kind == Kind::kText && value != kNone && !as_repr) return ToUtf8(value);
  Writer writer(runtime);
  writer.Repr(value, shape);
  return std::move(writer).text();
}

Word Chr(Runtime& runtime, Word code) {
  if (!IsImmediate(code) || code > Small(0x10ffff) ||
      !IsCharacter(static_cast<char32_t>(code / 2))) {
    throw Fault(fmt::format("no character has the code {}", Brief(ToInteger(code))));
  }
  return WordOf(runtime.heap.Copy(Object::Kind::kText, {&code, 1}));
}

Word Ord(Runtime& /*runtime*/, Word text) {
  if (ObjectOf(text).size == 1) return ItemsOf(text)[0];
  throw Fault(fmt::format("ord needs one character, but is given {}", Quote(ToUtf8(text))));
}

Word ParseInt(Runtime& runtime, Word text, Word base) {
  const int64_t radix = Saturate(base);
  if (radix < 2 || radix > 36) throw Fault("the base of int must be from 2 to 36");
  if (ObjectOf(text).size > 2 * kMostIntegerBits) {
    throw Fault(fmt::format("this text is too long for the limit of {} bits", kMostIntegerBits),
                Reason::kLimitPassed);
  }
  std::string digits = absl::AsciiStrToLower(ToUtf8(text));
  absl::StripAsciiWhitespace(&digits);
  const bool negative = digits.starts_with('-');
  if (negative || digits.starts_with('+')) digits.erase(0, 1);
  for (const auto& [prefix, implied] : {std::pair("0b", 2), {"0o", 8}, {"0x", 16}}) {
    if (radix == implied && digits.starts_with(prefix) && digits.size() > 2) digits[1] = '0';
  }
  const bool is_well_spaced =
      !digits.starts_with('_') && !digits.ends_with('_') && digits.find("__") == std::string::npos;
  std::erase(digits, '_');
  if (!is_well_spaced || !std::ranges::all_of(digits, absl::ascii_isalnum) ||
      BigNumbersOf(runtime).scratch.set_str(digits, static_cast<int>(radix)) != 0) {
    throw Fault(fmt::format("{} is not an integer in base {}", Quote(ToUtf8(text)), radix));
  }
  if (negative) BigNumbersOf(runtime).scratch = -BigNumbersOf(runtime).scratch;
  return FromMpz(runtime.heap, BigNumbersOf(runtime).scratch.get_mpz_t());
}

Word FindText(Runtime& runtime, Word text, Word part) {
  return Small(Search(runtime, ItemsOf(text), ItemsOf(part), 0));
}

Word CountText(Runtime& runtime, Word text, Word part) {
  if (ObjectOf(part).size == 1) return Small(std::ranges::count(ItemsOf(text), ItemsOf(part)[0]));
  const size_t stride = std::max<size_t>(ObjectOf(part).size, 1);
  int64_t count = 0;
  for (int64_t at = Search(runtime, ItemsOf(text), ItemsOf(part), 0); at >= 0; ++count) {
    at = Search(runtime, ItemsOf(text), ItemsOf(part), at + stride);
  }
  return Small(count);
}

Word Join(Runtime& runtime, Word separator, Word texts) {
  const std::span<const Word> pieces = ItemsOf(texts);
  size_t size = pieces.empty() ? 0 : (pieces.size() - 1) * ObjectOf(separator).size;
  for (const Word piece : pieces) {
    if (piece == kNone) throw Fault("join needs strings, but is given None");
    size += ObjectOf(piece).size;
  }
  const Object& whole = runtime.heap.New(Object::Kind::kText, size);
  Word* out = whole.items;
  for (size_t i = 0; i < pieces.size(); ++i) {
    if (i > 0) out = std::ranges::copy(ItemsOf(separator), out).out;
    out = std::ranges::copy(ItemsOf(pieces[i]), out).out;
  }
  return WordOf(whole);
}

Word Str(Runtime& runtime, Word value, Word shape, Word as_repr) {
  const Shape& known = runtime.program.shapes[SmallValue(shape)];
  if (known.kind == Kind::kInt && IsImmediate(value)) {
    return FromUtf8(runtime.heap, std::to_string(SmallValue(value)));
  }
  return FromUtf8(runtime.heap, Write(runtime, value, known, as_repr != 0));
}

}  // namespace zermelo::rules
