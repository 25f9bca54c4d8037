// Hashes, and which values may be keys.
//
// An immediate is its own hash, so that a __hash__ which returns hash(x) agrees with x. A State can
// be hashed whatever its fields hold.

#include <fmt/core.h>

#include <bit>
#include <string_view>

#include "core/base/budget.h"
#include "core/rules/ir/program.h"
#include "core/rules/runtime/calls.h"
#include "core/rules/runtime/classes/classes.h"
#include "core/rules/runtime/containers/compare.h"
#include "core/rules/runtime/containers/dicts.h"
#include "core/rules/runtime/containers/sets.h"
#include "core/rules/runtime/numbers/numbers.h"
#include "core/rules/runtime/objects.h"

namespace zermelo::rules {
namespace {

// The result has 61 bits.
uint64_t FoldIntoHash(uint64_t hash, uint64_t part) {
  const __uint128_t product =
      __uint128_t{std::rotl(hash, 23) + part + 0x2545f4914f6cdd1d} * uint64_t{0x9e3779b97f4a7c15};
  return (static_cast<uint64_t>(product >> 64) ^ static_cast<uint64_t>(product)) >> 3;
}

constexpr uint64_t kHashOfNoItems = 5;

uint64_t HashOfImmediate(Word number) { return number == Small(-1) ? -2 : SmallValue(number); }

class ValueHasher {
 public:
  ValueHasher(Runtime& runtime, bool is_in_state) : runtime_(runtime), is_in_state_(is_in_state) {}

  uint64_t operator()(Word value) const {
    if (IsImmediate(value)) return HashOfImmediate(value);
    if (HasTag(value, Tag::kBool)) return NumberOf(value);
    if (IsSet(value)) return OfItems(Members(value).span());
    if (!IsObject(value)) return FoldIntoHash(0, value);
    return HasDefinedClass(value) ? OfDefinedClass(value) : OfObject(value);
  }

 private:
  uint64_t OfDefinedClass(Word value) const {
    const Word method = FindSpecial(runtime_, value, "__hash__");
    if (method != kUnset && method != kNone) {
      const Word hash = CallValue(runtime_, method, {value});
      return (*this)(ExpectInt(runtime_, hash, "what __hash__ returns"));
    }
    const Flavour flavour = FlavourOf(runtime_, ClassOf(runtime_, value));
    if (method == kNone ||
        (flavour != Flavour::kDataclass && FindSpecial(runtime_, value, "__eq__") != kUnset)) {
      return Refuse(value, "give its class __hash__, or make it a frozen dataclass");
    }
    if (const Word plain = Plain(runtime_, value); plain != value) return (*this)(plain);
    if (!Is(value, Object::Kind::kInstance)) return OfObject(value);
    if (flavour != Flavour::kDataclass) return FoldIntoHash(1, ItemsOf(value)[0]);
    const std::span<const Word> fields = DataclassFields(runtime_, value);
    return fields.empty() ? 0 : OfItems(fields.subspan(1), 2);
  }

  uint64_t OfObject(Word value) const {
    using enum Object::Kind;
    const Object& object = ObjectOf(value);
    switch (object.kind) {
      case kFloat:
        if (const Word whole = WholeOrSelf(runtime_, value); IsInt(whole)) return (*this)(whole);
        return OfBits(object);
      case kBigInt:
      case kText:
        return OfBits(object);
      case kList:
        if (!is_in_state_) Refuse(value, "convert it with tuple(...)");
        return OfItems(object.span());
      case kTuple:
        return OfItems(object.span());
      case kState:
      case kMove:
        return ValueHasher(runtime_, true).OfItems(object.span());
      case kRange:
        return ObjectIsTrue(runtime_, value) ? OfItems(object.span().first(1)) : 0;
      case kDict:
        if (!is_in_state_) Refuse(value, "convert it with frozenset(d.items())");
        return OfDict(value);
      case kFunction:
      case kCoroutine:
        return FoldIntoHash(2, FunctionOf(value).index);
      default:
        if (IsNumberOrComplex(value)) return OfFractionOrComplex(value);
        if (IsSetLike(value)) return Refuse(value, "convert it with frozenset(...)");
        return object.subclass == Class::kScore ? OfItems(object.span()) : 0;
    }
  }

  // One that may equal an int or a float is hashed as that.
  uint64_t OfFractionOrComplex(Word value) const {
    const std::span<const Word> parts = ItemsOf(value);
    if (IsComplex(value) ? ToDouble(parts[1]) == 0 : parts[1] == Small(1)) return (*this)(parts[0]);
    const bool may_be_float = IsFraction(value) && IsImmediate(parts[0]) && BitCount(parts[1]) == 1;
    return may_be_float ? (*this)(NewFloat(runtime_, ToDouble(value))) : OfItems(parts);
  }

  uint64_t OfBits(const Object& object) const {
    if (object.size > kShortSequence) runtime_.budget.Poll();
    uint64_t hash = object.negative() ? 3 : 4;
    for (const Word bits : object.span()) hash = FoldIntoHash(hash, bits);
    return hash;
  }

  uint64_t OfItems(std::span<const Word> items, size_t stride = 1) const {
    const Nested nested(runtime_);
    uint64_t hash = kHashOfNoItems;
    for (size_t i = 0; i < items.size(); i += stride) hash = FoldIntoHash(hash, (*this)(items[i]));
    return hash;
  }

  // The order does not count, and nor does a value of 0, which a Counter may leave out.
  uint64_t OfDict(Word dict) const {
    const Nested nested(runtime_);
    uint64_t sum = 0;
    ForEachEntry(dict, [&](Word key, Word value) {
      if (const uint64_t hash = (*this)(value); hash != 0) sum += FoldIntoHash((*this)(key), hash);
    });
    return FoldIntoHash(6, sum);
  }

  // Inside a State it gives a constant.
  uint64_t Refuse(Word value, std::string_view advice) const {
    if (is_in_state_) return 0;
    throw Fault(
        fmt::format("{} cannot be hashed, so it cannot be a dict's key or a set's member; {}",
                    TypeName(runtime_, value), advice));
  }

  Runtime& runtime_;
  bool is_in_state_;
};

Word TupleAsKey(Runtime& runtime, Word tuple) {
  const Nested nested(runtime);
  const Object& object = ObjectOf(tuple);
  Word key = tuple;
  for (size_t i = 0; i < object.size; ++i) {
    if (!IsObject(object.items[i])) continue;
    const Word item = AsKey(runtime, object.items[i]);
    if (item == object.items[i]) continue;
    if (key == tuple) key = NewObject(runtime, object.kind, object.span(), object.subclass);
    ItemsOf(key)[i] = item;
  }
  return key;
}

}  // namespace

// The usual key of a board, a pair of ints, is spared the questions about its class.
uint64_t HashOf(Runtime& runtime, Word value) {
  if (Is(value, Object::Kind::kTuple) && ObjectOf(value).subclass == Class::kObject &&
      ObjectOf(value).size == 2) {
    const Word* const pair = ObjectOf(value).items;
    if (IsImmediate(pair[0] | pair[1])) {
      return FoldIntoHash(FoldIntoHash(kHashOfNoItems, HashOfImmediate(pair[0])),
                          HashOfImmediate(pair[1]));
    }
  }
  return ValueHasher(runtime, false)(value);
}

Word AsKey(Runtime& runtime, Word value) {
  if (!IsObject(value) || IsText(value)) return value;
  const Object& object = ObjectOf(Joined(value));
  if (object.kind == Object::Kind::kSet) {
    if (object.access != Object::Access::kWritable || object.subclass == Class::kFrozenSet) {
      return value;
    }
    return NewObject(runtime, object.kind, object.span(), Class::kFrozenSet);
  }
  if (object.kind == Object::Kind::kTuple &&
      (!HasDefinedClass(value) || FindSpecial(runtime, value, "__hash__") == kUnset)) {
    return TupleAsKey(runtime, value);
  }
  HashOf(runtime, value);
  return value;
}

}  // namespace zermelo::rules
