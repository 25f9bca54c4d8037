// Types while they are being inferred. They only ever widen, so checking the rules again and again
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

namespace zermelo::rules::infer {

struct TypeVariable;

struct Type {
  static Type ListOf(TypeVariable& item) { return {.kind = Kind::kList, .item = &item}; }
  static Type TupleOf(std::vector<Type> members) {
    return {.kind = Kind::kTuple,
            .members = std::make_shared<const std::vector<Type>>(std::move(members))};
  }

  bool is_int() const { return kind == Kind::kInt || kind == Kind::kBool; }
  bool is_never() const { return kind == Kind::kNever && !optional; }

  Kind kind = Kind::kNever;
  bool optional = false;
  TypeVariable* item = nullptr;                      // Of a list.
  std::shared_ptr<const std::vector<Type>> members;  // Of a tuple.
};

// The type of a local, a global, a result or a list's items. Lists are shared by reference, so the
// variables of two that may be the same list are merged, and an append to either widens both.
struct TypeVariable {
  TypeVariable& Root();
  Type type() { return Root().own_type; }

  TypeVariable* merged_into = nullptr;
  Type own_type;
};

// Owns the variables. Its methods throw Fault if a type is too deep or the work too long.
class Types {
 public:
  TypeVariable& NewVariable() { return variables_.emplace_back(); }

  // Returns false, and leaves the variables in any state, if no type covers both.
  [[nodiscard]] bool Widen(TypeVariable& variable, const Type& type);

  // Whether some type covers both.
  bool Agree(const Type& a, const Type& b, int depth = 0);

  // Whether `type`, or any type inside it, is of this kind. None is not kNever here.
  bool Contains(const Type& type, Kind kind, int depth = 0);

  Shape ToShape(const Type& type, int depth = 0);
  std::string Name(const Type& type) { return ToShape(type).ToString(); }

  // Whether any variable has widened since the last call.
  bool TakeChanged() { return std::exchange(changed_, false); }

  // Counts towards kMostCheckingSteps.
  void Step(int depth = 0, size_t steps = 1);
  size_t steps() const { return steps_; }

 private:
  bool Widen(TypeVariable& variable, const Type& type, int depth);
  bool Join(Type& type, const Type& other, int depth);
  bool JoinSequence(Type& type, const Type& other, int depth);
  bool Merge(TypeVariable& a, TypeVariable& b, int depth);

  std::deque<TypeVariable> variables_;
  bool changed_ = false;
  size_t steps_ = 0;
};

}  // namespace zermelo::rules::infer
