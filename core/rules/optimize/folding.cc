// Evaluates single instructions. One that would fail on its constants is written out, to fail when
// it is run.

#include <algorithm>
#include <array>
#include <utility>

#include "core/rules/optimize/effects.h"
#include "core/rules/optimize/evaluator.h"
#include "core/rules/runtime/hot/compare.h"
#include "core/rules/runtime/routines.h"

namespace zermelo::rules::optimize {
namespace {

constexpr size_t kSavedByRoutine = 4;

bool IsSequenceKind(Kind kind) { return kind == Kind::kList || kind == Kind::kTuple; }

// Whether a routine that is quick to run on constants may be given this one. Code that cannot be
// reached may have constants of the wrong types.
bool MayFoldWith(Routine routine, size_t position, Word word) {
  using enum Routine;
  constexpr size_t kMostSearched = 1024;
  constexpr int64_t kMostExponent = 64;
  const bool is_short = !IsObject(word) || ObjectOf(word).size <= kMostSearched;
  switch (routine) {
    case kPower:
      return IsImmediate(word) && (position == 0 || SmallValue(word) < kMostExponent);
    case kGcd:
    case kLcm:
    case kIsqrt:
    case kBitLength:
    case kBitCount:
    case kRangeLength:
    case kRangeContains:
    case kRangeItem:
    case kSetOf:
      return IsImmediate(word);
    case kBoolToInt:
    case kGoesAgain:
      return IsImmediate(word) || HasTag(word, Tag::kBool);
    case kOpposite:
      return !IsObject(word);
    case kSetSize:
    case kSetSum:
    case kUnion:
    case kIntersection:
    case kDifference:
    case kSymmetricDifference:
      return IsSmallSet(word);
    case kSetContains:
      return position == 0 ? IsSmallSet(word) || Is(word, Object::Kind::kSet) : IsImmediate(word);
    case kFind:
    case kHas:
    case kCount:
    case kToSet:
      return position == 0 ? IsListOrTuple(word) && is_short : IsImmediate(word);
    default:
      return false;
  }
}

}  // namespace

Register Evaluator::Evaluate(Path& path, const Instruction& in, const Registers& list, Kind kind) {
  if (in.op == Op::kCopy) return in.b;
  if (in.op == Op::kNewObject) return NewObject(path, in.b, list, kind);
  if (const std::optional<Register> folded = Fold(path, in, kind)) {
    if (in.op != Op::kGlobal) saved_ += in.op == Op::kRoutine ? kSavedByRoutine : 1;
    return *folded;
  }
  const bool reads_frozen =
      in.op == Op::kItem && (IsListField(in.b) || out_.KindOf(in.b) == Kind::kText);
  if (!IsArithmetic(in.op) && !reads_frozen) return Emit(path, in, list, kind);

  // These give the same value whenever they are run.
  constexpr size_t kMostCompared = 200;
  uint32_t at = path.computed;
  for (size_t i = 0; at != 0 && i < kMostCompared; ++i, at = computed_[at].previous) {
    const Computed& old = computed_[at];
    if (old.op == in.op && old.b == in.b && old.c == in.c) return old.result;
  }
  const Register result = Emit(path, in, list, kind);
  computed_.push_back({in.op, in.b, in.c, result, path.computed});
  path.computed = static_cast<uint32_t>(computed_.size() - 1);
  return result;
}

// Writes the instruction as it stands, with a new register for its result.
Register Evaluator::Emit(Path& path, Instruction in, const Registers& list, Kind kind) {
  const bool only_reads = in.op != Op::kCopy && EffectOf(in) != Effect::kAnything;
  for (const auto field : InputFields(in.op)) {
    only_reads&& field == &Instruction::b ? Make(path, in.b) : Escape(path, in.*field);
  }
  for (const Register item : list) in.op == Op::kMove ? Make(path, item) : Escape(path, item);
  in.a = HasResult(in.op) ? out_.NewRegister(kind) : 0;
  out_.Emit(path.block, in, list);
  if (in.op == Op::kMove || in.op == Op::kPart) out_.weight += assumptions_.move_weight;
  return in.a;
}

std::optional<Register> Evaluator::Fold(Path& path, const Instruction& in, Kind kind) {
  switch (in.op) {
    case Op::kGlobal:
      return FoldGlobal(path, in, kind);
    case Op::kFailIfSame:
      return AreEqual(in.b, in.c) == false ? std::optional(in.b) : std::nullopt;
    case Op::kLength: {
      if (const auto list = path.lists.find(in.b); list != path.lists.end() && list->second.is_put)
        return Compute(path, Op::kLength, list->second.items[0], 0);
      const std::optional<size_t> length = LengthOf(path, in.b);
      return length ? std::optional(out_.Int(static_cast<int64_t>(*length))) : std::nullopt;
    }
    case Op::kMember:
      return ItemOf(path, in.b, out_.Int(in.c));
    case Op::kItem:
      return ItemOf(path, in.b, in.c);
    case Op::kRoutine:
      return FoldRoutine(path, in, kind);
    default:
      return IsArithmetic(in.op) ? FoldArithmetic(in) : std::nullopt;
  }
}

std::optional<Register> Evaluator::FoldGlobal(Path& path, const Instruction& in, Kind kind) {
  const std::span<const Word> globals = assumptions_.globals;
  if (in.b < globals.size() && globals[in.b] != kUnset) return out_.Constant(globals[in.b], kind);
  const GlobalShapes& shapes = assumptions_.shapes;
  if (shapes.length > 0 && in.b == shapes.slot) {
    // It is frozen, so its items follow its header.
    const Register list = Emit(path, in, {}, Kind::kList);
    Record record = {shapes.form};
    for (uint32_t i = 0; i < shapes.length; ++i)
      record.members.push_back(Emit(path, {.op = Op::kMember, .b = list, .c = i}, {}, Kind::kInt));
    records_[list] = std::move(record);
    return list;
  }
  const std::vector<Program::Hoisted>& hoisted = root_.function.program->hoisted;
  if (shapes.has_hoisted == 0 || std::ranges::count(hoisted, in.b, &Program::Hoisted::slot) == 0)
    return std::nullopt;
  return *present_.insert(Emit(path, in, {}, kind)).first;
}

std::optional<Register> Evaluator::FoldArithmetic(const Instruction& in) {
  using enum Op;
  const std::optional<int64_t> b = out_.IntIn(in.b);
  const std::optional<int64_t> c = out_.IntIn(in.c);
  if (b && c) {
    constexpr std::array kOperations = {
        Add<Word>,    Subtract<Word>, Multiply<Word>, Divide<Word>,    Modulo<Word>,
        BitAnd<Word>, BitOr<Word>,    BitXor<Word>,   ShiftLeft<Word>, ShiftRight<Word>};
    if ((in.op == kDivide || in.op == kModulo) && c == 0) return std::nullopt;
    if (in.op >= kShiftLeft && (c < 0 || c > 64)) return std::nullopt;
    runtime_.heap.Clear();
    const Word result = kOperations[static_cast<size_t>(in.op) - static_cast<size_t>(kAdd)](
        runtime_, Small(*b), Small(*c));
    return IsImmediate(result) ? std::optional(out_.Constant(result)) : std::nullopt;
  }
  if ((in.op == kMultiply || in.op == kAnd) && (b == 0 || c == 0)) return out_.Int(0);
  if (in.op == kModulo || in.op == kAnd) return std::nullopt;
  const int64_t identity = in.op == kMultiply || in.op == kDivide ? 1 : 0;
  if (c == identity) return in.b;
  const bool commutes = in.op == kAdd || in.op == kMultiply || in.op == kOr || in.op == kXor;
  return commutes && b == identity ? std::optional(in.c) : std::nullopt;
}

std::optional<Register> Evaluator::FoldRoutine(Path& path, const Instruction& in, Kind kind) {
  using enum Routine;
  if (const std::optional<Register> constant = RunRoutine(in, kind)) return constant;
  switch (in.routine) {
    case kPower: {
      const int64_t exponent = out_.IntIn(in.c).value_or(0);
      if (exponent < 1 || exponent > 4) return std::nullopt;
      Register power = in.b;
      for (int64_t i = 1; i < exponent; ++i) power = Compute(path, Op::kMultiply, power, in.b);
      return power;
    }
    case kAsInt:
      return out_.KindOf(in.b) == Kind::kInt ? std::optional(in.b) : std::nullopt;
    case kAppend:
    case kExtend:
    case kSetItem:
    case kPop:
    case kSort:
      return FoldListChange(path, in);
    case kPut:
    case kCopy:
    case kConcat:
    case kSlice:
      return FoldNewSequence(path, in);
    case kCharacter:
    case kOnlyCode:
    case kSplice:
      return FoldCharacter(path, in, kind);
    case kRangeToList:
      return FoldRange(path, in);
    case kFind:
    case kFindAnything:
    case kToSet:
    case kUnpack:
      return FoldSearch(path, in);
    case kHas: {
      const std::optional<Register> found = FoldSearch(path, in);
      if (!found) return std::nullopt;
      return Choose(path, {.op = Op::kJumpIfLess, .b = *found, .c = out_.Int(0)},
                    out_.Constant(kFalse, Kind::kBool), out_.Constant(kTrue, Kind::kBool));
    }
    default:
      return FoldUntyped(path, in);
  }
}

std::optional<Register> Evaluator::RunRoutine(const Instruction& in, Kind kind) {
  const std::array inputs = {in.b, in.c, in.d, in.e};
  std::array<Word, 4> words{};
  for (size_t i = 0; i < kRoutineArities[static_cast<size_t>(in.routine)]; ++i) {
    words[i] = out_.ConstantIn(inputs[i]).value_or(kUnset);
    if (!MayFoldWith(in.routine, i, words[i])) return std::nullopt;
  }
  try {
    runtime_.heap.Clear();
    const Word result = kRoutines[static_cast<size_t>(in.routine)](runtime_, words[0], words[1],
                                                                   words[2], words[3]);
    return IsObject(result) ? std::nullopt : std::optional(out_.Constant(result, kind));
  } catch (const Fault&) {
    return std::nullopt;
  }
}

// Whether it jumps.
std::optional<bool> Evaluator::Decide(const Path& path, const Instruction& test) {
  if (test.op == Op::kJumpIfTrue || test.op == Op::kJumpIfFalse) {
    const bool when = test.op == Op::kJumpIfTrue;
    const std::optional<Word> word = out_.ConstantIn(test.b);
    if (word && !IsObject(*word)) return IsTrue(runtime_, *word) == when;
    const std::optional<size_t> length = LengthOf(path, test.b);
    return length ? std::optional((length != 0) == when) : std::nullopt;
  }
  if (test.op == Op::kJumpIfEqual || test.op == Op::kJumpIfUnequal) {
    const std::optional<bool> equal = AreEqual(test.b, test.c);
    return equal ? std::optional(equal == (test.op == Op::kJumpIfEqual)) : std::nullopt;
  }
  const std::optional<int64_t> b = out_.IntIn(test.b);
  const std::optional<int64_t> c = out_.IntIn(test.c);
  if (!b || !c) return std::nullopt;
  return test.op == Op::kJumpIfLess ? b < c : b <= c;
}

std::optional<bool> Evaluator::AreEqual(Register a, Register b) {
  const std::optional<Word> x = out_.ConstantIn(a);
  const std::optional<Word> y = out_.ConstantIn(b);
  const auto is_plain = [](Word word) {
    return !IsObject(word) || (IsText(word) && ObjectOf(word).subclass == Class::kObject);
  };
  if (x && y && is_plain(*x) && is_plain(*y)) return Equal(runtime_, *x, *y);
  const bool is_absence = y && (y == kNone || HasTag(*y, Tag::kSignal));
  if (is_absence && (x || present_.contains(a) || !IsUntyped(out_.KindOf(a)))) return false;
  return std::nullopt;
}

// Whether a register of this kind may be replaced by that of the value.
bool Evaluator::IsFreeToConvert(Register value, Kind kind) const {
  const Kind has = out_.KindOf(value);
  if (has == kind || out_.ConstantIn(value)) return true;
  if (!IsUntyped(kind)) return IsSequenceKind(has) && IsSequenceKind(kind);
  return IsUntyped(has) || IsSequenceKind(has) || has == Kind::kInt || has == Kind::kBool;
}

Register Evaluator::Convert(Path& path, Register value, Kind kind) {
  if (const std::optional<Word> word = out_.ConstantIn(value)) return out_.Constant(*word, kind);
  return IsFreeToConvert(value, kind) ? value : Emit(path, {.op = Op::kCopy, .b = value}, {}, kind);
}

// An instruction that gives an int.
Register Evaluator::Compute(Path& path, Op op, Register b, Register c) {
  return Evaluate(path, {.op = op, .b = b, .c = c}, {}, Kind::kInt);
}

Register Evaluator::Call(Path& path, Routine routine, Kind kind, Registers arguments) {
  arguments.resize(4, out_.Constant(kUnset));
  return Evaluate(
      path, {Op::kRoutine, routine, 0, 0, arguments[0], arguments[1], arguments[2], arguments[3]},
      {}, kind);
}

// LLVM makes this a conditional move. REQUIRES: no operand is a KnownList.
Register Evaluator::Choose(Path& path, const Instruction& test, Register if_so, Register if_not) {
  if (const std::optional<bool> holds = Decide(path, test)) return *holds ? if_so : if_not;
  const Kind kind = out_.KindOf(if_so) == out_.KindOf(if_not) ? out_.KindOf(if_so) : Kind::kMixed;
  const Register chosen = Emit(path, {.op = Op::kCopy, .b = if_so}, {}, kind);
  const BlockId otherwise = out_.NewBlock();
  const BlockId from = std::exchange(path.block, out_.NewBlock());
  out_.Branch(from, test, path.block, otherwise);
  out_.Emit(otherwise, {.op = Op::kCopy, .a = chosen, .b = if_not});
  out_.Jump(otherwise, path.block);
  return chosen;
}

}  // namespace zermelo::rules::optimize
