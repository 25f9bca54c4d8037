#include "core/rules/optimize/short_lists.h"

#include <algorithm>
#include <utility>

#include "core/rules/ir/operands.h"
#include "core/rules/optimize/liveness.h"

namespace zermelo::rules {
namespace {

bool Runs(const Instruction& in, Routine routine) {
  return in.op == Op::kRoutine && in.routine == routine;
}

bool ChangesList(const Instruction& in) {
  return Runs(in, Routine::kAppend) || Runs(in, Routine::kSetItem);
}

// Starts with all lists, and strikes out those that break a rule, until none does.
class ShortListFinder {
 public:
  ShortListFinder(const Function& moves, Register field, std::optional<Object::Kind> kept_kind)
      : moves_(moves),
        field_(field),
        kept_kind_(kept_kind),
        liveness_(moves),
        is_written_(WrittenRegisters(moves)) {
    const std::vector<Kind> kinds = HeldKinds(moves);
    for (const Instruction& in : moves.code) {
      if (HasResult(in.op) && kinds[in.a] == kinds[field]) found_.insert(in.a);
      if (in.op == Op::kMove) stored_.insert(moves.lists[in.c + kFirstFieldInMove + field]);
      if (ChangesList(in)) changed_.insert(in.b);
    }
    object_kinds_.emplace(field, kept_kind.value_or(Object::Kind::kList));
    Repeat([&](const Instruction& in) { NoteObjectKind(in); });
    Repeat([&](const Instruction& in) {
      if (in.op == Op::kCopy && (changed_.contains(in.a) || changed_.contains(in.b)))
        changed_.insert({in.a, in.b});
      if (!DerivesList(in) || !stored_.contains(in.a)) return;
      stored_.insert(in.b);
      if (Runs(in, Routine::kConcat)) stored_.insert(in.c);
    });
  }

  std::set<Register> Find() && {
    Repeat([&](const Instruction& in) {
      if (HasResult(in.op) && !MayMake(in)) found_.erase(in.a);
      const std::vector<Register> inputs = InputsOf(moves_, in);
      for (size_t i = 0; i < inputs.size(); ++i) {
        if (!MayRead(in, i)) found_.erase(inputs[i]);
      }
    });
    return std::move(found_);
  }

 private:
  // Until the sets stop changing.
  template <typename Visitor>
  void Repeat(Visitor visit) {
    const auto size = [&] {
      return found_.size() + stored_.size() + changed_.size() + object_kinds_.size();
    };
    for (size_t before = 0; std::exchange(before, size()) != size();) {
      std::ranges::for_each(moves_.code, visit);
    }
  }

  bool Holds(Register reg, Word constant) const {
    return !is_written_[reg] && moves_.frame[reg] == constant;
  }

  void NoteObjectKind(const Instruction& in) {
    for (const Object::Kind kind : {Object::Kind::kList, Object::Kind::kTuple}) {
      bool gives = in.op == Op::kNewObject && in.b == ObjectForm(kind);
      if (DerivesList(in)) gives = object_kinds_.contains({in.b, kind});
      if (Runs(in, Routine::kCopy)) gives = Holds(in.c, Small(ObjectForm(kind)));
      if (Runs(in, Routine::kPut)) gives = kind == Object::Kind::kList;
      if (gives) object_kinds_.emplace(in.a, kind);
    }
  }

  bool IsSurely(Register reg, Object::Kind kind) const {
    return std::ranges::none_of(
        object_kinds_, [&](const auto& held) { return held.first == reg && held.second != kind; });
  }

  // Whether it starts from the list in `b`.
  bool DerivesList(const Instruction& in) const {
    return in.op == Op::kCopy || Runs(in, Routine::kPut) || Runs(in, Routine::kConcat) ||
           Runs(in, Routine::kSplice) || (Runs(in, Routine::kSlice) && Holds(in.e, kNone)) ||
           (Runs(in, Routine::kCopy) && (Holds(in.c, Small(ObjectForm(Object::Kind::kList))) ||
                                         Holds(in.c, Small(ObjectForm(Object::Kind::kTuple)))));
  }

  bool MayMake(const Instruction& in) const {
    if (in.op == Op::kNewObject)
      return in.b == ObjectForm(Object::Kind::kList) && stored_.contains(in.a);
    if (!DerivesList(in) || (in.b != field_ && !found_.contains(in.b))) return false;
    if (Runs(in, Routine::kPut) || Runs(in, Routine::kConcat) || Runs(in, Routine::kSplice))
      return stored_.contains(in.a);
    return in.op != Op::kCopy || !changed_.contains(in.a) ||
           (in.b != field_ && !liveness_.IsLiveBefore(&in - moves_.code.data() + 1, in.b));
  }

  // Its input with this index.
  bool MayRead(const Instruction& in, size_t index) const {
    if (in.op == Op::kMove) {
      return index == kFirstFieldInMove + field_ &&
             (!kept_kind_ || IsSurely(moves_.lists[in.c + index], *kept_kind_));
    }
    if (DerivesList(in)) return found_.contains(in.a) && (index == 0 || Runs(in, Routine::kConcat));
    if (ChangesList(in))
      return index == 0 && stored_.contains(in.b) && IsSurely(in.b, Object::Kind::kList);
    return index == 0 && (in.op == Op::kItem || in.op == Op::kLength || in.op == Op::kNext ||
                          in.op == Op::kJumpIfTrue || in.op == Op::kJumpIfFalse);
  }

  const Function& moves_;
  const Register field_;
  const std::optional<Object::Kind> kept_kind_;
  const Liveness liveness_;
  const std::vector<bool> is_written_;
  std::set<Register> found_;
  std::set<std::pair<Register, Object::Kind>> object_kinds_;  // What each may hold, if it is found.
  std::set<Register> stored_;   // What they hold may go into the field.
  std::set<Register> changed_;  // They may name a list that is changed.
};

}  // namespace

std::set<Register> FindShortLists(const Function& moves, Register field,
                                  std::optional<Object::Kind> kept_kind) {
  return ShortListFinder(moves, field, kept_kind).Find();
}

}  // namespace zermelo::rules
