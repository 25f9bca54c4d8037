// The encoder. value_format.h describes the bits, and value_decoding.cc reads them.

#include "core/rules/runtime/coding/value_coding.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>
#include <span>
#include <string>

#include "core/base/budget.h"
#include "core/base/text.h"
#include "core/rules/ir/program.h"
#include "core/rules/limits.h"
#include "core/rules/runtime/calls.h"
#include "core/rules/runtime/classes/classes.h"
#include "core/rules/runtime/classes/flags.h"
#include "core/rules/runtime/coding/set_coding.h"
#include "core/rules/runtime/coding/value_format.h"
#include "core/rules/runtime/containers/compare.h"
#include "core/rules/runtime/containers/dicts.h"
#include "core/rules/runtime/containers/sets.h"
#include "core/rules/runtime/numbers/numbers.h"
#include "core/rules/runtime/objects.h"
#include "core/rules/runtime/text/characters.h"
#include "core/rules/runtime/text/repr.h"

namespace zermelo::rules {
namespace {

bool HasTwoParts(Word value) { return IsFraction(value) || IsComplex(value); }

// A whole number goes into the class of `like`, if that is a number and can hold it.
Word InClassOf(Runtime& runtime, Word value, Word like) {
  if (IsFloat(value) || !(IsNumberOrComplex(like) || HasTag(like, Tag::kBool))) return value;
  const Word whole =
      WholeOrSelf(runtime, HasTag(value, Tag::kBool) ? Plain(runtime, value) : value);
  if (!IsInt(whole)) return value;
  if (IsFraction(like)) return AsFraction(runtime, whole);
  const bool is_exact = BitLength(whole) <= std::numeric_limits<double>::digits;
  if (!IsComplex(like)) return whole;
  return is_exact ? NewComplex(runtime, ToDouble(whole), 0) : value;
}

// A `like` of None asks for nothing.
class ValueEncoder {
 public:
  enum class Purpose : uint8_t { kField, kKey, kResult };

  ValueEncoder(Runtime& runtime, Purpose purpose, std::string_view field, size_t most_words,
               BitAppender& out)
      : runtime_(runtime), purpose_(purpose), field_(field), most_words_(most_words), out_(out) {}

  bool has_failed() const { return has_failed_ || out_.index > most_words_; }

  void Put(Word given, Word like) {
    const Word value = IsImmediate(given | like) ? given : TakingAfter(runtime_, given, like);
    if (IsImmediate(value)) {
      const int64_t number = SmallValue(value);
      PutHead(number < 0 ? Code::kNegative : Code::kNatural, number < 0 ? ~number : number);
    } else if (IsObject(value)) {
      PutObject(value, like);
    } else if (value == kNone) {
      PutCode(Code::kNoneValue, out_);
    } else if (HasTag(value, Tag::kBool)) {
      PutCode(value == kTrue ? Code::kTrueValue : Code::kFalseValue, out_);
    } else if (IsSmallSet(value)) {
      PutSet(value, like);
    } else if (is_field() && HasTag(value, Tag::kBuiltin)) {
      Refuse("a function; keep its name instead");
    } else {
      PutHead(Code::kTagged, value >> 3);
    }
  }

 private:
  using Code = value_format::Code;
  using Sort = Object::Kind;

  static Word LikeAt(std::span<const Word> likes, size_t index) {
    if (likes.empty()) return kNone;
    return likes[index < likes.size() ? index : 0];
  }

  static Word FirstMember(Word like) {
    return IsSet(like) && HasNextMember(Joined(like), 0) ? NextMember(like, 0) : kNone;
  }

  static bool IsSameName(Word a, Word b) {
    return a == b || std::ranges::equal(ItemsOf(a), ItemsOf(b));
  }

  bool is_field() const { return purpose_ == Purpose::kField; }

  void Refuse(std::string_view what) {
    if (is_field()) throw Fault(fmt::format("the field {} cannot hold {}", Quote(field_), what));
    has_failed_ = true;
  }

  void PutSize(uint64_t count) { value_format::PutCount(count, out_); }

  void PutHead(Code code, uint64_t count) {
    PutCode(code, out_);
    PutSize(count);
  }

  void PutItems(std::span<const Word> items, std::span<const Word> likes) {
    for (size_t i = 0; i < items.size() && !has_failed(); ++i) Put(items[i], LikeAt(likes, i));
  }

  bool GoesByAddress(const Object& object) const {
    constexpr size_t kMostCopiedItems = 64;
    if (is_field() || object.access != Object::Access::kPermanent) return false;
    return purpose_ == Purpose::kResult || object.size > kMostCopiedItems ||
           object.kind > Sort::kRange;
  }

  void PutObject(Word value, Word like) {
    const Object& object = ObjectOf(value);
    if (GoesByAddress(object)) {
      PutCode(Code::kPermanent, out_);
      out_.Put(value, 64);
    } else if (object.kind == Sort::kText) {
      PutText(object.span());
    } else if (!is_field() && runtime_.nesting + 1 >= kMostValueDepth) {
      has_failed_ = true;
    } else {
      const Nested nested(runtime_);
      PutByKind(value, like);
    }
  }

  void PutByKind(Word value, Word like) {
    const Object& object = ObjectOf(value);
    if (IsListOrTuple(value)) {
      PutSequence(object, like);
    } else if (IsSet(value)) {
      PutSet(value, like);
    } else if (object.kind == Sort::kDict) {
      PutDict(value, like);
    } else if (object.kind == Sort::kInstance) {
      PutInstance(value, like);
    } else if (IsComplex(value) && is_field()) {
      // As ints, the parts have no -0.0. One that stays a float is refused.
      PutOther(ObjectOf(NewRecord(
          runtime_, Class::kComplex,
          {WholeOrSelf(runtime_, RealPart(value)), WholeOrSelf(runtime_, ImaginaryPart(value))})));
    } else if (GoesAsItStands(value)) {
      PutOther(object);
    } else {
      Refuse(Unstorable(value));
    }
  }

  bool GoesAsItStands(Word value) const {
    const Sort kind = ObjectOf(value).kind;
    if (kind == Sort::kFloat || kind == Sort::kMove) return !is_field();
    return kind == Sort::kBigInt || kind == Sort::kRange || kind == Sort::kState ||
           HasTwoParts(value) || IsRecord(value, Class::kScore);
  }

  // What to call it, with advice.
  std::string Unstorable(Word value) const {
    if (IsFloat(value)) {
      return fmt::format("the float {}; write // or int(...), or None for infinity",
                         Write(runtime_, value, /*as_repr=*/true));
    }
    if (Is(value, Sort::kFunction)) return "a function; keep its name instead";
    if (Is(value, Sort::kCoroutine)) return "a generator; write tuple(...) or list(...) around it";
    return fmt::format("a value of type {}", TypeName(runtime_, value));
  }

  void PutText(std::span<const Word> text) {
    if (text.size() > kShortSequence) runtime_.budget.Poll();
    const bool is_ascii = std::ranges::all_of(text, IsAsciiCode);
    const size_t bits = is_ascii ? value_format::kAsciiBits : value_format::kUnicodeBits;
    PutHead(is_ascii ? Code::kAscii : Code::kUnicode, text.size());
    for (size_t i = 0; i < text.size() && !has_failed(); ++i) out_.Put(SmallValue(text[i]), bits);
  }

  void PutOther(const Object& object, std::span<const Word> likes = {}) {
    PutHead(Code::kOther, static_cast<uint64_t>(object.kind));
    PutSize(static_cast<uint64_t>(object.subclass));
    PutSize(object.size);
    if (object.holds_values()) {
      PutItems(object.span(), likes);
    } else {
      for (const Word word : object.span()) out_.Put(word, 64);
    }
  }

  void PutClass(Class type) {
    PutHead(Code::kDefined,
            static_cast<uint64_t>(type) - static_cast<uint64_t>(Class::kFirstDefined));
  }

  void PutSequence(const Object& sequence, Word like) {
    const std::span<const Word> likes = IsListOrTuple(like) ? ItemsOf(like) : std::span<Word>();
    const Class type = sequence.subclass;
    if (type == Class::kObject) {
      PutHead(sequence.kind == Sort::kList ? Code::kList : Code::kTuple, sequence.size);
    } else if (FlavourOf(runtime_, type) == Flavour::kNamedTuple &&
               FieldNames(runtime_, type).size() == sequence.size) {
      PutClass(type);
    } else {
      PutOther(sequence, likes);
      return;
    }
    PutItems(sequence.span(), likes);
  }

  void PutSet(Word set, Word like) {
    const Word model = IsSet(like) ? like : set;
    const bool is_frozen = IsObject(model) && ObjectOf(model).subclass == Class::kFrozenSet;
    PutCode(is_frozen ? Code::kFrozenSet : Code::kSet, out_);
    const Word member_like = FirstMember(like);
    if (PutSetAsMask(runtime_, set, member_like, out_)) return;
    const Members members(set);
    PutSize(members.span().size());
    PutItems(members.span(), {&member_like, 1});
  }

  // The indexes of the keys among `pairs`, which holds keys and values in turn. For a field, all
  // but the first `fixed` are in the order of their keys.
  std::span<const Word> OrderOf(std::span<const Word> pairs, size_t fixed) {
    const std::span<Word> order = runtime_.heap.New(Sort::kBigInt, pairs.size() / 2).span();
    for (size_t i = 0; i < order.size(); ++i) order[i] = 2 * i;
    const auto precedes = [&](Word a, Word b) { return Rank(runtime_, pairs[a], pairs[b]) < 0; };
    const std::span<Word> rest = order.subspan(fixed);
    if (is_field() && !std::ranges::is_sorted(rest, precedes)) {
      // A heap sort stays in bounds, whatever the rules' own comparisons say.
      std::ranges::make_heap(rest, precedes);
      std::ranges::sort_heap(rest, precedes);
    }
    return order;
  }

  // A function that has no defaults and captures nothing is known by its index alone.
  void PutFactory(Word factory) {
    if (factory == kNone || (!is_field() && IsObject(factory))) {
      Put(factory, kNone);
    } else if (!IsObject(factory)) {
      PutHead(Code::kTagged, factory >> 3);
    } else if (Is(factory, Sort::kFunction) && ObjectOf(factory).size == 1 &&
               FunctionOf(factory).program == &runtime_.program) {
      PutHead(Code::kFunction, FunctionOf(factory).index);
    } else {
      Refuse(
          "a defaultdict with this factory; give it a class, or a function that has no parameters "
          "and uses no variable of an enclosing function");
    }
  }

  // The keys that `like` has come first, in its order.
  void PutDict(Word dict, Word like) {
    const Class type = ObjectOf(dict).subclass;
    if (type == Class::kDefaultDict) {
      PutCode(Code::kDefaultDict, out_);
      PutFactory(DictFactory(dict));
    } else {
      PutCode(type == Class::kCounter ? Code::kCounter : Code::kDict, out_);
    }
    const std::span<Word> pairs = runtime_.heap.New(Sort::kBigInt, 2 * DictSize(dict)).span();
    const bool has_like = Is(like, Sort::kDict);
    PutSize(DictSize(dict));
    size_t used = 0;
    ForEachEntry(dict, [&](Word key, Word value) {
      if (has_like && DictFind(runtime_, like, key) != kUnset) return;
      pairs[used++] = key;
      pairs[used++] = value;
    });
    Word first_key = kUnset;
    Word first_value = kNone;
    if (has_like) {
      ForEachEntry(like, [&](Word key, Word value) {
        if (first_key == kUnset) {
          first_key = key;
          first_value = value;
        }
        const Word held = DictFind(runtime_, dict, key);
        if (held == kUnset) return;
        Put(key, key);
        Put(held, value);
      });
    }
    for (const Word at : OrderOf(pairs.first(used), 0)) {
      if (has_failed()) return;
      Put(pairs[at], first_key);
      Put(pairs[at + 1], first_value);
    }
  }

  static Word AttributeLike(std::span<const Word> likes, Word name, size_t usual) {
    if (usual < likes.size() && likes[usual] == name) return likes[usual + 1];
    for (size_t at = 0; at < likes.size(); at += 2) {
      if (IsSameName(likes[at], name)) return likes[at + 1];
    }
    return kNone;
  }

  void PutInstance(Word instance, Word like) {
    const Class type = ClassOf(runtime_, instance);
    const Flavour flavour = FlavourOf(runtime_, type);
    if (flavour == Flavour::kEnum) {
      PutClass(type);
      PutSize(IsFlagClass(runtime_, type) ? BitsOfFlag(instance) : EnumIndex(runtime_, instance));
      return;
    }
    if (flavour == Flavour::kState && is_field()) {
      Refuse("a copy of a State that can still change; write State(...)");
      return;
    }
    const bool is_dataclass = flavour == Flavour::kDataclass;
    if (!is_dataclass &&
        (flavour != Flavour::kPlain || FindSpecial(runtime_, instance, "__eq__") == kUnset)) {
      Refuse(
          fmt::format("an instance of {0}, which is equal only to itself; make {0} a "
                      "@dataclass",
                      ClassName(runtime_, type)));
      return;
    }
    PutClass(type);
    const bool is_alike = Is(like, Sort::kInstance) && ClassOf(runtime_, like) == type;
    PutAttributes(AttributesOf(instance),
                  is_dataclass ? FieldNames(runtime_, type) : std::span<const Word>(),
                  is_alike ? AttributesOf(like) : std::span<Word>());
  }

  void PutAttributes(std::span<const Word> pairs, std::span<const Word> fields,
                     std::span<const Word> likes) {
    const size_t count = pairs.size() / 2;
    size_t fixed = 0;
    while (fixed < std::min(count, fields.size()) && IsSameName(pairs[2 * fixed], fields[fixed])) {
      ++fixed;
    }
    const auto put_value = [&](size_t at) {
      Put(pairs[at + 1], AttributeLike(likes, pairs[at], at));
    };
    const bool has_just_fields = count > 0 && fixed == count && count == fields.size();
    out_.Put(has_just_fields ? 1 : 0, 1);
    if (has_just_fields) {
      for (size_t i = 0; i < count && !has_failed(); ++i) put_value(2 * i);
      return;
    }
    PutSize(count);
    for (const Word at : OrderOf(pairs, fixed)) {
      if (has_failed()) return;
      Put(pairs[at], kNone);
      put_value(at);
    }
  }

  Runtime& runtime_;
  Purpose purpose_;
  std::string_view field_;
  size_t most_words_;
  BitAppender& out_;
  bool has_failed_ = false;
};

}  // namespace

Word TakingAfter(Runtime& runtime, Word value, Word like) {
  if (HasTwoParts(value) || HasTwoParts(like)) value = InClassOf(runtime, value, like);
  if (runtime.program.tells_bools_from_ints) return value;
  if (HasTag(like, Tag::kBool)) return value == 0 || value == Small(1) ? Bool(value != 0) : value;
  return HasTag(value, Tag::kBool) && IsInt(like) ? Small(value == kTrue ? 1 : 0) : value;
}

void EncodeField(Runtime& runtime, std::string_view field, Word value, Word like,
                 BitAppender& out) {
  ValueEncoder(runtime, ValueEncoder::Purpose::kField, field, SIZE_MAX, out).Put(value, like);
}

bool EncodeExactly(Runtime& runtime, Word value, size_t most_words, BitAppender& out) {
  ValueEncoder encoder(runtime, ValueEncoder::Purpose::kResult, "", most_words, out);
  encoder.Put(value, kNone);
  return !encoder.has_failed();
}

bool EncodeKey(Runtime& runtime, Word value, size_t most_words, BitAppender& out) {
  ValueEncoder encoder(runtime, ValueEncoder::Purpose::kKey, "", most_words, out);
  encoder.Put(value, kNone);
  return !encoder.has_failed();
}

}  // namespace zermelo::rules
