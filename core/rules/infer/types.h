// Types while they are being inferred. They only ever widen, so checking the rules again and again
// reaches a fixed point. Widening never changes a value's Word, so it needs no conversions:
//
//     never < everything     int, bool < int | bool     T < T | None     tuple < list everything <
//     any
//
// Code that knows a value's type relies on all other code keeping to it. So when a value escapes,
// by becoming `any`, the items of its lists become `any` too, and its sets become general.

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

  bool is_int() const {
    return kind == Kind::kInt || kind == Kind::kBool || kind == Kind::kIntOrBool;
  }
  bool is_any() const { return kind == Kind::kMixed; }
  bool is_none() const { return kind == Kind::kNever && optional; }
  bool is_never() const { return kind == Kind::kNever && !optional; }

  Kind kind = Kind::kNever;
  bool optional = false;
  // Of a list. A kSet has one too, unless it is a field's, which is shared with the expressions
  // that
  // make it. If that becomes `any`, they make general sets instead, which are objects and may
  // change.
  TypeVariable* item = nullptr;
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

  void Widen(TypeVariable& variable, const Type& type) { Widen(variable, type, 0); }
  // A value of this type may reach code that takes it as `any`, and keeps or changes it.
  void Escape(const Type& type) { Escape(type, /*lists_too=*/true, 0); }
  // The same, for code that only reads it.
  void Expose(const Type& type) { Escape(type, /*lists_too=*/false, 0); }
  bool states_escape() const { return states_escape_; }
  // Whether it is too deep or too large to be worth knowing.
  bool IsTooLarge(const Type& type);

  // Whether `type`, or any type inside it, is of this kind. None is not kNever here.
  bool Contains(const Type& type, Kind kind, int depth = 0);

  Shape ToShape(const Type& type, int depth = 0);
  std::string Name(const Type& type) { return ToShape(type).ToString(); }

  // Whether any variable has widened since the last call of TakeChanged.
  bool has_changed() const { return changed_; }
  bool TakeChanged() { return std::exchange(changed_, false); }

  // Sets a flag that lasts from walk to walk, which counts as widening.
  void Raise(bool& flag) { changed_ = !std::exchange(flag, true) || changed_; }

  // Has the walk repeated, because something that it assumed has changed.
  void NoteChange() { changed_ = true; }

  // Counts towards kMostCheckingSteps.
  void Step(int depth = 0, size_t steps = 1);
  size_t steps() const { return steps_; }

 private:
  void Widen(TypeVariable& variable, const Type& type, int depth);
  void Escape(const Type& type, bool lists_too, int depth);
  void Join(Type& type, const Type& other, int depth);
  void JoinSequence(Type& type, const Type& other, int depth);
  void Merge(TypeVariable& a, TypeVariable& b, int depth);

  std::deque<TypeVariable> variables_;
  bool changed_ = false;
  bool states_escape_ = false;
  size_t steps_ = 0;
};

}  // namespace zermelo::rules::infer
