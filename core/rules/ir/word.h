// Every value is one Word. Its static type says what an immediate means; an Object says what it is.
//
//     | 63-bit int, 0 or 1 for a bool, or an Outcome |0|
//     | a set within 0..62, a bit for each member    |0|
//     | address of an Object                         |1|
//
// A value that can be immediate always is, so an immediate never equals an Object.
// native/writer.cc knows these tags too, to fold constants.

#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace zermelo::rules {

using Word = uint64_t;

inline constexpr Word kNone = 1;
inline constexpr Word kUnset = 3;  // A variable with no value yet, or a field that a move keeps.
inline constexpr int64_t kSmallSetEnd = 63;

enum class Outcome { kLoss = 1, kDraw, kWin, kFirst, kSecond };  // None is 0, which is false.
inline constexpr auto kOutcomeNames =
    std::to_array<std::string_view>({"", "LOSS", "DRAW", "WIN", "FIRST", "SECOND"});

struct Object {
  enum class Kind : uint8_t {
    kBigInt,  // The items are limbs. In all the others they are values.
    kText,    // Code points.
    kList,
    kTuple,      // Also a State (its fields, then the turn) and a move.
    kSet,        // Ascending.
    kRange,      // Start, stop and step.
    kCoroutine,  // Registers, then the index of the next instruction.
    kMoved,      // During a collection: `items` is the new address.
  };
  enum class Access : uint8_t {
    kWritable,
    kReadOnly,   // A field's list.
    kPermanent,  // A constant or a top-level value: read-only, and never moved or freed.
  };

  std::span<Word> span() const { return {items, size}; }
  size_t capacity() const { return capacity_log2 == 0 ? size : size_t{1} << capacity_log2; }

  Kind kind;
  Access access;
  bool negative;          // Of a kBigInt.
  uint8_t capacity_log2;  // Of a list that has grown, else 0.
  uint32_t size;
  Word* items;
};

constexpr bool IsImmediate(Word word) { return (word & 1) == 0; }
constexpr bool IsObject(Word word) { return !IsImmediate(word) && word > kUnset; }
constexpr bool FitsSmall(int64_t number) { return (number << 1 >> 1) == number; }
constexpr Word Small(int64_t number) { return static_cast<Word>(number) << 1; }
constexpr Word Bool(bool truth) { return truth ? Small(1) : Small(0); }
constexpr int64_t SmallValue(Word word) { return static_cast<int64_t>(word) >> 1; }

inline Word WordOf(const Object& object) { return reinterpret_cast<Word>(&object) + 1; }
inline Object& ObjectOf(Word word) {
  return *reinterpret_cast<Object*>(word - 1);  // NOLINT(performance-no-int-to-ptr): it is tagged.
}
inline void CopyWords(std::span<const Word> from, Word* to) {
  // An empty span may have no address, which memcpy does not allow.
  if (!from.empty()) __builtin_memcpy(to, from.data(), from.size_bytes());
}
inline std::span<Word> ItemsOf(Word word) { return ObjectOf(word).span(); }

}  // namespace zermelo::rules
