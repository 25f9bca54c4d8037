#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/base/integer.h"

namespace zermelo {

// The value of a parameter, a field or an expression, outside the rules that use it.
struct Datum {
  // Tables are found by the numbers of these, and of the forms: add to the end.
  enum class Kind {
    kInt,
    kBool,
    kText,
    kList,
    kTuple,
    kSet,
    kOutcome,
    kMillionths,  // A time in seconds, which adds up exactly.
    kNone,
    kFloat,
    kDict,
    kFrozenSet,
    kObject,  // Of any other class.
    kAny,     // Only in a DatumType.
  };
  // How an object is given.
  enum class Form {
    kName,        // Colour.DARK
    kCall,        // Piece(1, shape='ball'), with the arguments of its class
    kAttributes,  // Piece(colour=1, shape='ball'), with all that it holds
  };

  static Datum Int(Integer number);
  static Datum Bool(bool truth);
  static Datum Text(std::string text);
  static Datum Fraction(const mpq_class& value);
  static Datum Name(std::string name);
  static Datum Collection(Kind kind, std::vector<Datum> items);

  // As Python's str() would write it, but an object is as one would type it.
  std::string ToString() const;
  // The same, but a Fraction is as str() writes it too, for a column of results.
  std::string ToResult() const;
  std::optional<mpq_class> AsFraction() const;
  // As Python's repr() would: text gets quotes.
  std::string ToLiteral() const;

  bool operator==(const Datum&) const = default;

  Kind kind = Kind::kInt;
  Integer number;  // Of an int or millionths, or 0 or 1 for a bool.
  // Of text, a float as Python writes it, an outcome's name, such as FIRST, or an object's.
  std::string text;
  // A dict's are keys and values in turn. A set's are distinct and ascending, unless they are as
  // they were typed for a variable of any type.
  std::vector<Datum> items;
  Form form = Form::kName;
  std::vector<std::string> names;  // Of an object's last few items.
};

using NamedData = std::map<std::string, Datum, std::less<>>;

}  // namespace zermelo
