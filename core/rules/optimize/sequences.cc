// Evaluates what is done to objects whose items are known: constants, fields of a known length, and
// new lists, tuples and States.

#include <algorithm>
#include <array>
#include <utility>

#include "core/rules/optimize/evaluator.h"
#include "core/rules/runtime/hot/sets.h"

namespace zermelo::rules::optimize {
namespace {

constexpr uint32_t kListForm = ObjectForm(Object::Kind::kList);
constexpr uint32_t kTupleForm = ObjectForm(Object::Kind::kTuple);
// A longer sequence is quicker to copy or search by a loop.
constexpr size_t kMostKnownItems = 16;
constexpr size_t kMostComparedItems = 8;

// The offset that Python means by the index, if that is a constant and in range.
std::optional<size_t> OffsetIn(std::optional<size_t> length, std::optional<int64_t> index) {
  if (!length || !index) return std::nullopt;
  const size_t offset = *index + (*index < 0 ? *length : 0);
  return offset < *length ? std::optional(offset) : std::nullopt;
}

// The same for one end of a slice.
std::optional<size_t> SliceEnd(size_t length, std::optional<Word> end, size_t if_none) {
  if (end == kNone) return if_none;
  if (!end || !IsImmediate(*end)) return std::nullopt;
  const auto size = static_cast<int64_t>(length);
  return std::clamp<int64_t>(SmallValue(*end) + (SmallValue(*end) < 0 ? size : 0), 0, size);
}

}  // namespace

Register Evaluator::NewObject(Path& path, uint32_t form, const Registers& items, Kind kind) {
  if (form == kListForm && items.size() <= kMostKnownItems) {
    for (const Register item : items) Escape(path, item);
    const Register list = out_.NewRegister(Kind::kList);
    path.lists[list] = {items};
    return list;
  }
  const Register made = Emit(path, {.op = Op::kNewObject, .b = form}, items,
                             form == kTupleForm ? Kind::kTuple : kind);
  using enum Object::Kind;
  for (const Object::Kind fixed : {kTuple, kRange, kState, kMove}) {
    if (form == ObjectForm(fixed)) records_[made] = {form, items};
  }
  return made;
}

// If it is a KnownList, puts the object in its register.
void Evaluator::Make(Path& path, Register list, bool may_grow) {
  const auto known = path.lists.find(list);
  if (known == path.lists.end() || std::exchange(known->second.is_made, true)) return;
  const Registers& items = known->second.items;
  const std::map<size_t, Register>& guards = known->second.guards;
  // Only a list that starts empty has room to spare.
  const bool appends = may_grow || !guards.empty();
  out_.Emit(path.block, {.op = Op::kNewObject, .a = list, .b = kListForm},
            appends ? Registers() : items);
  const Register unset = out_.Constant(kUnset);
  for (size_t i = 0; appends && i < items.size(); ++i) {
    BlockId block = path.block;
    if (guards.contains(i)) {
      block = out_.NewBlock();
      const BlockId from = std::exchange(path.block, out_.NewBlock());
      out_.Branch(from, {.op = Op::kJumpIfFalse, .b = guards.at(i)}, path.block, block);
    }
    out_.Emit(block, {Op::kRoutine, Routine::kAppend, 0, out_.NewRegister(Kind::kMixed), list,
                      items[i], unset, unset});
    if (block != path.block) out_.Jump(block, path.block);
  }
}

// The same, for code that may change it or keep it.
void Evaluator::Escape(Path& path, Register list, bool may_grow) {
  Make(path, list, may_grow);
  path.lists.erase(list);
}

bool Evaluator::IsListField(Register reg) const {
  return reg < assumptions_.lists.size() && assumptions_.lists[reg] &&
         out_.KindOf(reg) == (assumptions_.lists[reg]->codes.empty() ? Kind::kList : Kind::kText);
}

// Of a plain list or tuple.
std::optional<Object::Kind> Evaluator::SequenceKind(const Path& path, Register sequence) const {
  if (path.lists.contains(sequence)) return Object::Kind::kList;
  if (IsListField(sequence) && out_.KindOf(sequence) == Kind::kList)
    return assumptions_.lists[sequence]->is_tuple ? Object::Kind::kTuple : Object::Kind::kList;
  if (const auto record = records_.find(sequence); record != records_.end()) {
    const uint32_t form = record->second.form;
    if (form != kListForm && form != kTupleForm) return std::nullopt;
    return static_cast<Object::Kind>(form);
  }
  const Word word = out_.ConstantIn(sequence).value_or(kNone);
  if (!IsListOrTuple(word) || ObjectOf(word).subclass != Class::kObject) return std::nullopt;
  return ObjectOf(word).kind;
}

// Of a plain list, tuple or string.
std::optional<size_t> Evaluator::LengthOf(const Path& path, Register sequence) const {
  if (const auto list = path.lists.find(sequence); list != path.lists.end()) {
    const KnownList& known = list->second;
    if (!known.guards.empty()) return std::nullopt;
    return known.is_put ? LengthOf(path, known.items[0]) : known.items.size();
  }
  if (IsListField(sequence)) return assumptions_.lists[sequence]->length;
  const Word word = out_.ConstantIn(sequence).value_or(kNone);
  const bool is_text = IsText(word) && ObjectOf(word).subclass == Class::kObject;
  if (!is_text && !SequenceKind(path, sequence)) return std::nullopt;
  return IsObject(word) ? ObjectOf(word).size : records_.at(sequence).members.size();
}

// Of a short list or tuple.
std::optional<Registers> Evaluator::KnownItems(Path& path, Register sequence) {
  const size_t length = LengthOf(path, sequence).value_or(SIZE_MAX);
  if (length > kMostKnownItems || !SequenceKind(path, sequence)) return std::nullopt;
  Registers items;
  for (size_t i = 0; i < length; ++i) items.push_back(Item(path, sequence, out_.Int(Signed(i))));
  return items;
}

// REQUIRES: it is a field, or the index is a constant within its LengthOf.
Register Evaluator::Item(Path& path, Register sequence, Register index) {
  Kind kind = Kind::kMixed;
  if (IsListField(sequence))
    kind = assumptions_.lists[sequence]->holds_bools ? Kind::kBool : Kind::kInt;
  return Evaluate(path, {.op = Op::kItem, .b = sequence, .c = index}, {}, kind);
}

// If it can be had without reading the object.
std::optional<Register> Evaluator::ItemOf(Path& path, Register sequence, Register index) {
  const auto among = [&](const Registers& items) {
    const std::optional<size_t> offset = OffsetIn(items.size(), out_.IntIn(index));
    return offset ? std::optional(items[*offset]) : std::nullopt;
  };
  if (const auto list = path.lists.find(sequence); list != path.lists.end()) {
    const KnownList& known = list->second;
    if (!known.guards.empty()) return std::nullopt;
    return known.is_put ? ItemOfPut(path, known.items, index) : among(known.items);
  }
  if (const auto record = records_.find(sequence); record != records_.end())
    return among(record->second.members);
  const Word word = out_.ConstantIn(sequence).value_or(kNone);
  if (!IsObject(word) || !ObjectOf(word).holds_values()) return std::nullopt;
  const std::optional<size_t> offset = OffsetIn(ObjectOf(word).size, out_.IntIn(index));
  return offset ? std::optional(out_.Constant(ItemsOf(word)[*offset])) : std::nullopt;
}

Register Evaluator::ItemOfPut(Path& path, Registers put, Register index) {
  const auto offset_of = [&](Register given) {
    if (out_.IntIn(given).value_or(-1) >= 0) return given;
    const Register from_end = Compute(path, Op::kAdd, given, Compute(path, Op::kLength, put[0], 0));
    return Choose(path, {.op = Op::kJumpIfLess, .b = given, .c = out_.Int(0)}, from_end, given);
  };
  const Instruction is_same = {
      .op = Op::kJumpIfEqual, .b = offset_of(put[1]), .c = offset_of(index)};
  if (Decide(path, is_same) == true) return put[2];
  return Choose(path, is_same, put[2], Item(path, put[0], index));
}

// Runs a kNext of the source, if it is known whether that jumps. If `is_item_there`, it is on a
// KnownList whose guard has been tested.
std::optional<bool> Evaluator::DecideNext(Path& path, const Instruction& in, bool is_item_there) {
  const Register items = path.values[in.b];
  const std::optional<int64_t> index = out_.IntIn(path.values[in.c]);
  if (!index) return std::nullopt;
  const Word word = out_.ConstantIn(items).value_or(kNone);
  if (IsSmallSet(word) || Is(word, Object::Kind::kSet)) {
    if (!HasNextMember(word, *index)) return true;
    path.values[in.a] = out_.Constant(NextMember(word, *index));
    path.values[in.b] = out_.Constant(MembersAfter(word), Kind::kSet);
  } else if (is_item_there) {
    const Registers& known = path.lists.at(items).items;
    if (*index >= std::ssize(known)) return true;
    path.values[in.a] = known[*index];
  } else {
    const std::optional<size_t> length = LengthOf(path, items);
    if (!length) return std::nullopt;
    if (std::cmp_greater_equal(*index, *length)) return true;
    path.values[in.a] = Item(path, items, path.values[in.c]);
  }
  path.values[in.c] = out_.Int(*index + 1);
  return false;
}

std::optional<Register> Evaluator::FoldListChange(Path& path, const Instruction& in) {
  if (in.routine != Routine::kExtend) Escape(path, in.routine == Routine::kAppend ? in.c : in.d);
  const auto list = path.lists.find(in.b);
  if (list == path.lists.end() || list->second.is_made) return std::nullopt;
  const bool adds = in.routine == Routine::kAppend || in.routine == Routine::kExtend;
  if (!adds && !list->second.guards.empty()) return std::nullopt;
  Registers items = list->second.items;
  if (in.routine == Routine::kAppend) {
    items.push_back(in.c);
  } else if (in.routine == Routine::kExtend) {
    const std::optional<Registers> more = KnownItems(path, in.c);
    if (!more) return std::nullopt;
    items.insert(items.end(), more->begin(), more->end());
  } else if (in.routine == Routine::kSetItem) {
    const std::optional<size_t> offset = OffsetIn(items.size(), out_.IntIn(in.c));
    if (!offset) return std::nullopt;
    items[*offset] = in.d;
  } else if (in.routine == Routine::kPop) {
    const std::optional<size_t> offset = OffsetIn(items.size(), out_.IntIn(in.c));
    if (!offset) return std::nullopt;
    list->second.items.erase(list->second.items.begin() + Signed(*offset));
    return items[*offset];
  } else {
    const std::optional<bool> falls = Decide(path, {.op = Op::kJumpIfTrue, .b = in.c});
    if (!falls || !Sort(path, items)) return std::nullopt;
    if (*falls) std::ranges::reverse(items);
  }
  if (items.size() > kMostKnownItems) return std::nullopt;
  list->second.items = std::move(items);
  const bool gives_list = in.routine == Routine::kExtend || in.routine == Routine::kSort;
  return gives_list ? in.b : out_.Constant(kNone);
}

// By a sorting network, if they are few and all ints.
bool Evaluator::Sort(Path& path, Registers& items) {
  const auto is_int = [&](Register item) { return out_.KindOf(item) == Kind::kInt; };
  const auto is_constant = [&](Register item) { return out_.IntIn(item).has_value(); };
  const bool is_short = items.size() <= kMostComparedItems && std::ranges::all_of(items, is_int);
  if (!is_short && !std::ranges::all_of(items, is_constant)) return false;
  for (size_t sorted = 1; sorted < items.size(); ++sorted) {
    for (size_t at = sorted; at > 0; --at) {
      const Instruction swaps = {.op = Op::kJumpIfLess, .b = items[at], .c = items[at - 1]};
      items[at - 1] = Choose(path, swaps, swaps.b, swaps.c);
      items[at] = Choose(path, swaps, swaps.c, swaps.b);
    }
  }
  return true;
}

std::optional<Register> Evaluator::FoldNewSequence(Path& path, const Instruction& in) {
  if (in.routine == Routine::kPut && IsListField(in.b)) {
    const Register list = Emit(path, in, {}, Kind::kList);
    path.lists[list] = {{in.b, in.c, in.d}, /*is_put=*/true, /*is_made=*/true};
    return list;
  }
  std::optional<Object::Kind> kind = SequenceKind(path, in.b);
  std::optional<Registers> items;
  if (const Word set = out_.ConstantIn(in.b).value_or(kNone);
      in.routine == Routine::kCopy && IsSmallSet(set)) {
    items.emplace();
    ForEachMember(set, [&](Word member) { items->push_back(out_.Constant(member)); });
  } else {
    items = KnownItems(path, in.b);
  }
  if (!items) return std::nullopt;
  if (in.routine == Routine::kCopy) {
    kind = static_cast<Object::Kind>(*out_.IntIn(in.c));
  } else if (in.routine == Routine::kPut) {
    const std::optional<size_t> offset = OffsetIn(items->size(), out_.IntIn(in.c));
    if (!offset) return std::nullopt;
    (*items)[*offset] = in.d;
    kind = Object::Kind::kList;
  } else if (in.routine == Routine::kConcat) {
    const std::optional<Registers> more = KnownItems(path, in.c);
    if (!more) return std::nullopt;
    items->insert(items->end(), more->begin(), more->end());
  } else {
    const std::optional<size_t> start = SliceEnd(items->size(), out_.ConstantIn(in.c), 0);
    const std::optional<size_t> stop =
        SliceEnd(items->size(), out_.ConstantIn(in.d), items->size());
    if (!start || !stop || out_.ConstantIn(in.e) != kNone) return std::nullopt;
    items->resize(*stop);
    items->erase(items->begin(), items->begin() + Signed(std::min(*start, *stop)));
  }
  return NewObject(path, ObjectForm(*kind), *items, Kind::kList);
}

std::optional<Register> Evaluator::FoldSearch(Path& path, const Instruction& in) {
  const std::optional<size_t> length = LengthOf(path, in.b);
  if (!length) return std::nullopt;
  if (in.routine == Routine::kUnpack) {
    const bool fits = std::cmp_greater_equal(*length, *out_.IntIn(in.c)) &&
                      std::cmp_less_equal(*length, out_.IntIn(in.d).value_or(INT64_MAX));
    return fits ? std::optional(out_.Constant(kNone)) : std::nullopt;
  }
  if (length > kMostComparedItems) return std::nullopt;
  const std::optional<Registers> items = KnownItems(path, in.b);
  const auto is_int = [&](Register item) { return out_.KindOf(item) == Kind::kInt; };
  if (!items) return std::nullopt;
  if (in.routine == Routine::kToSet) {
    if (!std::ranges::all_of(*items, is_int)) return std::nullopt;
    Register set = out_.Constant(kEmptySet, Kind::kSet);
    for (const Register& item : *items) {
      const Register one = Call(path, Routine::kSetOf, Kind::kSet, {item});
      set = &item == items->data() ? one : Call(path, Routine::kUnion, Kind::kSet, {set, one});
    }
    return set;
  }
  Register found = out_.Int(-1);
  for (size_t i = items->size(); i-- > 0;) {
    Instruction is_same = {.op = Op::kJumpIfEqual, .b = (*items)[i], .c = in.c};
    CompareByItems(path, is_same);
    if (!is_int(is_same.b) || !is_int(is_same.c)) return std::nullopt;
    found = Choose(path, is_same, out_.Int(Signed(i)), found);
  }
  return found;
}

// A character is an object in a table, which LLVM cannot see into, as it can into a new one.
std::optional<Register> Evaluator::FoldCharacter(Path& path, Instruction in, Kind kind) {
  if (in.routine == Routine::kCharacter)
    return codes_.emplace(Emit(path, in, {}, kind), in.b).first->first;
  const auto code = codes_.find(in.routine == Routine::kOnlyCode ? in.b : in.d);
  if (code == codes_.end()) return std::nullopt;
  if (in.routine == Routine::kOnlyCode) return code->second;
  in.d = Emit(path, {.op = Op::kNewObject, .b = ObjectForm(Object::Kind::kText)}, {code->second},
              Kind::kText);
  return Emit(path, in, {}, kind);
}

std::optional<Register> Evaluator::FoldRange(Path& path, const Instruction& in) {
  const std::optional<int64_t> start = out_.IntIn(in.b);
  const std::optional<int64_t> stop = out_.IntIn(in.c);
  if (!start || !stop || out_.IntIn(in.d) != 1 ||
      std::cmp_greater(*stop - *start, kMostKnownItems)) {
    return std::nullopt;
  }
  Registers items;
  for (int64_t item = *start; item < *stop; ++item) items.push_back(out_.Int(item));
  return NewObject(path, kListForm, items, Kind::kList);
}

// If it asks whether two short sequences of ints are equal, makes it a test of their items' bits.
void Evaluator::CompareByItems(Path& path, Instruction& test) {
  if (test.op != Op::kJumpIfEqual && test.op != Op::kJumpIfUnequal) return;
  const size_t length = LengthOf(path, test.b).value_or(SIZE_MAX);
  if (length > kMostComparedItems || length != LengthOf(path, test.c) ||
      SequenceKind(path, test.b) != SequenceKind(path, test.c)) {
    return;
  }
  const std::optional<Registers> left = KnownItems(path, test.b);
  const std::optional<Registers> right = KnownItems(path, test.c);
  const auto are_ints = [&](const std::optional<Registers>& items) {
    return items && std::ranges::all_of(
                        *items, [&](Register item) { return out_.KindOf(item) == Kind::kInt; });
  };
  if (!are_ints(left) || !are_ints(right)) return;
  test.b = test.c = out_.Int(0);
  for (size_t i = 0; i < length; ++i)
    test.b = Compute(path, Op::kOr, test.b, Compute(path, Op::kXor, (*left)[i], (*right)[i]));
}

// The routines for values of any type, when they are given a plain list or tuple.
std::optional<Register> Evaluator::FoldUntyped(Path& path, const Instruction& in) {
  const std::optional<size_t> length = LengthOf(path, in.b);
  if (!length || !SequenceKind(path, in.b)) return std::nullopt;
  const std::optional<int64_t> index = out_.IntIn(in.c);
  switch (in.routine) {
    case Routine::kIterate:
    case Routine::kListed:
      return in.b;
    case Routine::kLengthOf:
      return out_.Int(Signed(*length));
    case Routine::kStep:
      if (index >= Signed(*length)) return out_.Constant(kUnset);
      [[fallthrough]];
    case Routine::kSubscript:
      return OffsetIn(length, index) ? std::optional(Item(path, in.b, in.c)) : std::nullopt;
    default:
      return std::nullopt;
  }
}

}  // namespace zermelo::rules::optimize
