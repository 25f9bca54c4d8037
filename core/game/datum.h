#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/base/integer.h"

namespace zermelo {

// The value of a parameter, a field or an expression, outside the rules that use it.
struct Datum {
  // The language has no fractions, so a time in seconds is a count of millionths.
  enum class Kind { kInt, kBool, kText, kList, kTuple, kSet, kOutcome, kMillionths };

  static Datum Int(Integer number);
  static Datum Bool(bool truth);
  static Datum Text(std::string text);
  static Datum Collection(Kind kind, std::vector<Datum> items);

  // As Python's str() would write it.
  std::string ToString() const;
  // As Python's repr() would: text gets quotes.
  std::string ToLiteral() const;

  bool operator==(const Datum&) const = default;

  Kind kind = Kind::kInt;
  Integer number;            // Of an int or millionths, or 0 or 1 for a bool.
  std::string text;          // Of text, or an outcome's name, such as FIRST.
  std::vector<Datum> items;  // A set's are distinct and ascending.
};

using NamedData = std::map<std::string, Datum, std::less<>>;

}  // namespace zermelo
