#pragma once

#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "core/base/budget.h"
#include "core/game/datum.h"
#include "core/game/game.h"

namespace zermelo {

// The type of a parameter's, a field's or an expression's values.
struct DatumType {
  static DatumType ListOf(DatumType item) { return {Datum::Kind::kList, {std::move(item)}}; }
  static DatumType SetOf(DatumType item) { return {Datum::Kind::kSet, {std::move(item)}}; }

  // "int", "list[bool]", "any value". Every tuple is just "tuple".
  std::string ToString() const;

  bool is_number() const {
    return kind == Datum::Kind::kInt || kind == Datum::Kind::kBool ||
           kind == Datum::Kind::kMillionths;
  }
  // Whether its values, or those in its lists, may be of any class. A tuple's type is not checked.
  bool is_dynamic() const { return leaf() == Datum::Kind::kAny || leaf() == Datum::Kind::kTuple; }
  bool is_list() const { return kind == Datum::Kind::kList; }
  // For list[list[bool]], these are 2 and kBool.
  int list_depth() const { return is_list() ? items[0].list_depth() + 1 : 0; }
  Datum::Kind leaf() const { return is_list() ? items[0].leaf() : kind; }

  bool operator==(const DatumType&) const = default;

  Datum::Kind kind = Datum::Kind::kInt;
  // One for each item of a tuple. A list or a set must have one, so make it with ListOf or SetOf.
  std::vector<DatumType> items;
};

// A parameter or a field: something that `name=value` can set.
struct Variable {
  std::string name;
  DatumType type;
  std::string help;
  bool is_general = false;  // Play may put values of other types in this field.
};

struct Outline {
  std::string name;  // In the catalogue, or a rules file's path as the user gave it.
  std::string title;
  std::string description;
  std::vector<Variable> parameters;
  std::vector<Variable> fields;
  std::string source;       // Its rules file. A game written in C++ has the one that it stands for.
  bool int_labels = false;  // Every move's label is an integer.
  bool scored = false;
  bool has_fixed_start = false;  // The rules define `start`, so no setting can set a field.
  bool is_misere = false;        // It has been asked for with the winner and the loser swapped.
  bool has_unproved_symmetry = false;  // It has a `canonical` that must be checked.
};

// A game before its parameters are bound. Immutable, so threads may share it.
class Definition {
 public:
  virtual ~Definition() = default;

  virtual const Outline& outline() const = 0;

  // A SHA-256 that differs if the rules might play or pack positions differently, and that stays
  // the same from release to release. Comments and spacing make no difference to a rules file's.
  virtual std::string Digest() const;

  // `parameters` are among the outline's, each of its declared type; the others take their
  // defaults. Throws Error if the game refuses them. The Game must not outlive this or `budget`.
  virtual std::unique_ptr<const Game> Bind(const NamedData& parameters, Budget& budget) const = 0;
};

// How a position is shown unless its game has a better way: "a=1 b=[2, 3]".
std::string ShowFields(std::span<const Variable> fields, std::span<const Datum> values);

}  // namespace zermelo
