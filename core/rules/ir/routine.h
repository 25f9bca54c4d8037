#pragma once

#include <cstdint>

namespace zermelo::rules {

// The operations that are calls into the runtime. Each takes up to four Words and gives one.
// A "sequence" is a list, a tuple or a string.
enum class Routine : uint8_t {
  kPower,      // (base, exponent)
  kPowerMod,   // (base, exponent, modulus)
  kGcd,        // (a, b)
  kLcm,        // (a, b)
  kIsqrt,      // (n)
  kComb,       // (n, k)
  kFactorial,  // (n)
  kBitLength,  // (n)
  kBitCount,   // (n)
  kIsPrime,    // (n)

  kAppend,   // (list, item)
  kExtend,   // (list, sequence): the list itself, or a new tuple
  kRefill,   // (list, sequence): the same, with the items replaced
  kPop,      // (list, index)
  kSetItem,  // (list, index, item)
  kPut,      // (sequence, index, item): a new list
  kCopy,     // (sequence or set, Object::Kind): a new list or tuple
  kConcat,   // (sequence, sequence)
  kRepeat,   // (sequence, count)
  kSlice,    // (sequence, start, stop, step), where any of the last three may be None
  kSort,     // (list, reverse), in place
  kFind,     // (list or tuple, item): the first index, or -1
  kCount,    // (list or tuple, item)
  kUnpack,   // (sequence, least, most or None): fails if it has another length

  kRangeLength,    // (start, stop, step)
  kRangeContains,  // (start, stop, step, n)
  kRangeToList,    // (start, stop, step)
  kRangeItem,      // (start, stop, step, index)

  kSetOf,                // (n)
  kToSet,                // (list or tuple)
  kSetSize,              // (set)
  kSetSum,               // (set)
  kSetContains,          // (set, n)
  kUnion,                // (set, set)
  kIntersection,         // (set, set)
  kDifference,           // (set, set)
  kSymmetricDifference,  // (set, set)

  kChr,        // (code point)
  kOrd,        // (string)
  kParseInt,   // (string, base)
  kFindText,   // (string, string): the first index, or -1
  kCountText,  // (string, string)
  kJoin,       // (string, list or tuple of strings)
  kStr,        // (value, index in Program::shapes, whether as repr)
  kFormat,     // (int or string, format)

  kStore,  // (value, index of a field): checks the bounds, and copies a list to a read-only one
};

}  // namespace zermelo::rules
