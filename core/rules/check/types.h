// Types while they are being inferred. They only ever widen, so lowering the rules again and again
// reaches a fixed point. Widening never changes a value's Word, so it needs no conversions:
//
//     never < everything     bool < int     T < T | None     tuple < list     everything < mixed

#pragma once

#include <deque>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "core/rules/ir/shape.h"

namespace zermelo::rules {

struct Cell;

struct Type {
  static Type ListOf(Cell& item) { return {.kind = Kind::kList, .item = &item}; }
  static Type TupleOf(std::vector<Type> members) {
    return {.kind = Kind::kTuple,
            .members = std::make_shared<const std::vector<Type>>(std::move(members))};
  }

  bool is_int() const { return kind == Kind::kInt || kind == Kind::kBool; }
  bool is_never() const { return kind == Kind::kNever && !optional; }

  Kind kind = Kind::kNever;
  bool optional = false;
  Cell* item = nullptr;                              // Of a list.
  std::shared_ptr<const std::vector<Type>> members;  // Of a tuple.
};

// The type of a variable, a result or a list's items. Lists are shared by reference, so the cells
// of two that may be the same list are merged, and an append to either widens both.
struct Cell {
  Cell& Root();
  Type type() { return Root().own_type; }

  Cell* merged_into = nullptr;
  Type own_type;
};

// Owns the cells. Its methods throw Fault if a type is too deep or the work too long.
class Types {
 public:
  Cell& NewCell() { return cells_.emplace_back(); }

  // Returns false, and leaves the cells in any state, if no type covers both.
  [[nodiscard]] bool Widen(Cell& cell, const Type& type);

  // Whether some type covers both.
  bool Agree(const Type& a, const Type& b, int depth = 0);

  // Whether `type`, or any type inside it, is of this kind. None is not kNever here.
  bool Contains(const Type& type, Kind kind, int depth = 0);

  Shape Settle(const Type& type, int depth = 0);
  std::string Name(const Type& type) { return Settle(type).ToString(); }

  // Whether any cell has widened since the last call.
  bool TakeChanged() { return std::exchange(changed_, false); }

  // Counts towards kMostCheckingSteps.
  void Step(int depth = 0, size_t steps = 1);
  size_t steps() const { return steps_; }

 private:
  bool Widen(Cell& cell, const Type& type, int depth);
  bool Absorb(Type& type, const Type& other, int depth);
  bool AbsorbSequence(Type& type, const Type& other, int depth);
  bool Merge(Cell& a, Cell& b, int depth);

  std::deque<Cell> cells_;
  bool changed_ = false;
  size_t steps_ = 0;
};

}  // namespace zermelo::rules
