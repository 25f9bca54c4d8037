#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace zermelo::rules {

// Every value is one Word, which says what it is. So a value needs no conversion when it goes from
// code that knows its type to code that does not.
//
//     | a 63-bit int                                     |0|
//     | address of an Object                         |0|0|1|
//     | a set within 0..61, a bit for each member      |1|1|
//     | a number                       | its Tag     |1|0|1|
//
// An int that fits is always immediate. native/writer.cc knows these tags too, to fold constants.
using Word = uint64_t;

enum class Tag : uint8_t { kNone, kBool, kOutcome, kClass, kBuiltin, kSignal };

constexpr Word Tagged(Tag tag, uint64_t number) {
  return number << 8 | static_cast<Word>(tag) << 3 | 5;
}
constexpr bool HasTag(Word word, Tag tag) { return (word & 0xff) == Tagged(tag, 0); }
constexpr uint64_t NumberOf(Word tagged) { return tagged >> 8; }

inline constexpr Word kNone = Tagged(Tag::kNone, 0);
inline constexpr Word kFalse = Tagged(Tag::kBool, 0);
inline constexpr Word kTrue = Tagged(Tag::kBool, 1);
// No value: of a variable, an argument, a field that a move keeps, or an iterator that has ended.
inline constexpr Word kUnset = Tagged(Tag::kSignal, 0);
// The next item of an iterator is whatever its coroutine yields.
inline constexpr Word kMustResume = Tagged(Tag::kSignal, 1);
inline constexpr Word kNotImplemented = Tagged(Tag::kSignal, 2);
inline constexpr Word kEmptySet = 3;
inline constexpr int64_t kSmallSetEnd = 62;

enum class Outcome : uint8_t { kLoss, kDraw, kWin, kFirst, kSecond, kUnknown };
inline constexpr auto kOutcomeNames =
    std::to_array<std::string_view>({"LOSS", "DRAW", "WIN", "FIRST", "SECOND", "UNKNOWN"});

// Python's classes. Those that a file defines are numbered on from kFirstDefined.
enum class Class : uint8_t {
  kObject,
  kNoneType,
  kBool,
  kInt,
  kFloat,
  kFraction,  // A kRecord: see runtime/numbers/fractions.h.
  kComplex,   // A kRecord: see runtime/numbers/complex_numbers.h.
  kStr,
  kList,
  kTuple,
  kRange,
  kSet,
  kFrozenSet,  // A kSet.
  kDeque,      // A kList.
  kDict,
  kCounter,  // A kDict, as is the next.
  kDefaultDict,
  kGenerator,
  kFunction,
  kType,
  kOutcome,
  kMove,
  // Each of these is a kRecord, with these items.
  kScore,  // The first player's points and the second's.
  kKeys,   // The dict, as for the next two.
  kValues,
  kItems,
  kCursor,         // See iteration.h.
  kBoundMethod,    // The function and its first argument.
  kProperty,       // The getter, and the setter or None.
  kClassMethod,    // The function.
  kStaticMethod,   // The function.
  kField,          // See class_table.h.
  kAuto,           // See classes/enums.h.
  kSuper,          // The class whose bases are searched, and `self`.
  kInitializer,    // A dataclass, whose __init__ it is.
  kComparisonKey,  // The function that was given to cmp_to_key, and a value.
  kPattern,        // See regex/pattern.h.
  kMatch,          // See regex/matches.h.
  kRandom,         // See numbers/mersenne_twister.h.
  kLogger,         // It has none.
                   // These are only bases.
  kNamedTuple,
  kEnum,
  kIntEnum,
  kStrEnum,
  kFlag,
  kIntFlag,
  kNegative,  // No class: it marks a kBigInt.
  kFirstDefined,
};

struct Object {
  enum class Kind : uint8_t {
    kBigInt,  // The items are limbs.
    kFloat,   // The item is the bits of a double. In all that follow, the items are values.
    kText,    // Code points.
    kList,
    kTuple,
    kSet,        // In the order of Rank: see runtime/containers/compare.h.
    kRange,      // Start, stop and step.
    kState,      // Its fields, then the turn.
    kMove,       // See infer/states.h.
    kDict,       // See runtime/containers/dicts.h.
    kInstance,   // See runtime/classes/classes.h.
    kFunction,   // See runtime/calls.h.
    kCoroutine,  // The same.
    kRecord,     // Its `subclass` says what it is.
    kSplitSet,   // See runtime/containers/split_sets.h.
    kMoved,      // During a collection: `items` is the new address.
  };
  enum class Access : uint8_t {
    kWritable,
    kReadOnly,   // Part of a field, or of a cached result.
    kPermanent,  // A constant or a top-level value: read-only, and never moved or freed.
  };

  std::span<Word> span() const { return {items, size}; }
  size_t capacity() const { return capacity_log2 == 0 ? size : size_t{1} << capacity_log2; }
  bool holds_values() const { return kind > Kind::kFloat; }
  bool negative() const { return subclass == Class::kNegative; }

  Kind kind;
  Access access;
  Class subclass;         // kObject if the kind says it all. A named tuple is a kTuple with one.
  uint8_t capacity_log2;  // Of one that has grown, else 0.
  uint32_t size;
  Word* items;
};

// A kind and a subclass, as one number.
constexpr uint32_t ObjectForm(Object::Kind kind, Class subclass = Class::kObject) {
  return static_cast<uint32_t>(kind) | static_cast<uint32_t>(subclass) << 8;
}

// Whether it is an int that is no Object. For two Words at once, give it `a | b`.
constexpr bool IsImmediate(Word word) { return (word & 1) == 0; }
constexpr bool IsObject(Word word) { return (word & 7) == 1; }
constexpr bool IsSmallSet(Word word) { return (word & 3) == 3; }
constexpr bool FitsSmall(int64_t number) { return (number << 1 >> 1) == number; }
constexpr Word Small(int64_t number) { return static_cast<Word>(number) << 1; }
constexpr Word Bool(bool truth) { return truth ? kTrue : kFalse; }
constexpr int64_t SmallValue(Word word) { return static_cast<int64_t>(word) >> 1; }
constexpr Word WordOf(Outcome outcome) {
  return Tagged(Tag::kOutcome, static_cast<uint64_t>(outcome));
}
constexpr Word WordOf(Class type) { return Tagged(Tag::kClass, static_cast<uint64_t>(type)); }

inline Word WordOf(const Object& object) { return reinterpret_cast<Word>(&object) + 1; }
inline Object& ObjectOf(Word word) {
  return *reinterpret_cast<Object*>(word - 1);  // NOLINT(performance-no-int-to-ptr): it is tagged.
}
inline bool Is(Word word, Object::Kind kind) {
  return IsObject(word) && ObjectOf(word).kind == kind;
}
// Neither counts a bool, nor a member of an enum.
inline bool IsInt(Word word) { return IsImmediate(word) || Is(word, Object::Kind::kBigInt); }
inline bool IsText(Word word) { return Is(word, Object::Kind::kText); }
// These count every subclass.
inline bool IsSet(Word word) {
  return IsSmallSet(word) || Is(word, Object::Kind::kSet) || Is(word, Object::Kind::kSplitSet);
}
inline bool IsListOrTuple(Word word) {
  return Is(word, Object::Kind::kList) || Is(word, Object::Kind::kTuple);
}

inline void CopyWords(std::span<const Word> from, Word* to) {
  // An empty span may have no address, which memcpy does not allow.
  if (!from.empty()) __builtin_memcpy(to, from.data(), from.size_bytes());
}
inline std::span<Word> ItemsOf(Word word) { return ObjectOf(word).span(); }

}  // namespace zermelo::rules
