// Writes the instructions that compute.

#include "core/rules/native/function_writer.h"

#include <set>

#include "core/rules/ir/operands.h"
#include "core/rules/native/assumptions.h"

namespace zermelo::rules {
namespace {

constexpr Primitive ArithmeticOf(Op op) {
  return static_cast<Primitive>(static_cast<int>(Primitive::kAdd) + static_cast<int>(op) -
                                static_cast<int>(Op::kAdd));
}
static_assert(ArithmeticOf(Op::kModulo) == Primitive::kModulo &&
              ArithmeticOf(Op::kShiftRight) == Primitive::kShiftRight);

}  // namespace
namespace {

std::string LabelOf(size_t instruction) { return fmt::format("%at{}", instruction); }

}  // namespace

FunctionWriter::FunctionWriter(Translation& translation, const Function& function, bool is_entry)
    : translation_(translation),
      layout_(translation.spec.PackingOf(translation.rules)),
      index_(function.index),
      function_(SpecializeFor(translation.rules, translation.spec, function, is_entry)),
      uses_(AnalyzeRegisters(function_)),
      out_(translation.widths, translation.declarations),
      is_read_(uses_.size()) {}

void FunctionWriter::Body() {
  for (const RegisterUse& use : uses_) {
    slots_.push_back(is_coroutine_ ? out_.NewName() : out_.Reserve(out_.TypeOf(use.form)));
  }
  std::set<size_t> targets;
  for (const Instruction& in : function_.code) {
    if (HasTarget(in.op)) targets.insert(in.e);
  }
  for (size_t i = 0; i < function_.code.size(); ++i) {
    if (targets.contains(i)) {
      out_.Do("br label {}", LabelOf(i));
      out_.Put(LabelOf(i));
    }
    if (!StepOnShortList(function_.code[i])) Step(function_.code[i]);
  }
  out_.Do("unreachable");
}

void FunctionWriter::Step(const Instruction& in) {
  const auto jump_unless = [&](const std::string& condition) {
    out_.JumpIf(out_.Let("xor i1 {}, true", condition), LabelOf(in.e));
  };
  switch (in.op) {
    case Op::kCopy:
      // Only a register in the form of a Word is ever asked whether it has a value.
      if (!IsUnset(in.b) || uses_[in.a].form == Form::kWord) Write(in.a, Read(in.b));
      break;
    case Op::kAdd:
    case Op::kSubtract:
    case Op::kMultiply:
    case Op::kDivide:
    case Op::kModulo:
    case Op::kAnd:
    case Op::kOr:
    case Op::kXor:
    case Op::kShiftLeft:
    case Op::kShiftRight:
      Write(in.a, Arithmetic(in));
      break;
    case Op::kLoop:
      if (!EndsBriefLoop(in)) translation_.Tick(out_);
      [[fallthrough]];
    case Op::kJump:
      Leave("br label " + LabelOf(in.e));
      break;
    case Op::kJumpIfLess:
      out_.JumpIf(Compare(in.b, in.c, /*for_equality=*/false), LabelOf(in.e));
      break;
    case Op::kJumpIfAtMost:
      jump_unless(Compare(in.c, in.b, /*for_equality=*/false));
      break;
    case Op::kJumpIfEqual:
      out_.JumpIf(Compare(in.b, in.c, /*for_equality=*/true), LabelOf(in.e));
      break;
    case Op::kJumpIfUnequal:
      jump_unless(Compare(in.b, in.c, /*for_equality=*/true));
      break;
    case Op::kJumpIfTrue:
      out_.JumpIf(Truth(in.b), LabelOf(in.e));
      break;
    case Op::kJumpIfFalse:
      jump_unless(Truth(in.b));
      break;
    case Op::kNext:
      Next(in);
      break;
    case Op::kItem:
      WriteItem(in, Item(in.b, Index(in.b, in.c), uses_[in.a].form));
      break;
    case Op::kMember:
      WriteItem(in, out_.LoadItem(out_.Call(Primitive::kMembersAddress, {Read(in.b)}),
                                  Value::Number(in.c), uses_[in.a].form));
      break;
    case Op::kLength:
      Write(in.a, Length(in.b));
      break;
    case Op::kPackedItems:
      Write(in.a, points_ ? points_->Items(in.b, in.c, in.d) : packer_->Items(in.b, in.c, in.d));
      break;
    case Op::kPackedRank:
      Write(in.a, packer_->Rank(in.c, Read(in.b)));
      break;
    case Op::kNewObject:
      NewObject(in);
      break;
    case Op::kRoutine:
      RunRoutine(in);
      break;
    case Op::kGlobal:
      Global(in);
      break;
    case Op::kFailIfSame:
      out_.Require(out_.Let("xor i1 {}, true", Compare(in.b, in.c, /*for_equality=*/true)));
      break;
    case Op::kCall:
      Call(in);
      break;
    case Op::kClosure:
      Closure(in);
      break;
    case Op::kCallValue:
      CallValue(in);
      break;
    case Op::kReturn:
      Return(in);
      break;
    case Op::kStart:
      Start(in);
      break;
    case Op::kResume:
      Resume(in);
      break;
    case Op::kYield:
      Yield(in);
      break;
    case Op::kPart:
      Part(in);
      break;
    case Op::kMove:
      translation_.spec.has_kernel() ? MoveToSink(in) : Move(in);
      break;
    case Op::kProgression:
      StartProgression(in);
      break;
    case Op::kFail:
    case Op::kSetGlobal:  // These four belong to the top level and to formulas.
    case Op::kInput:
    case Op::kNeedGame:
    case Op::kDeclare:
      BailOut();
  }
}

void FunctionWriter::StartRegisters() {
  for (auto reg = static_cast<Register>(arguments_); reg < uses_.size(); ++reg) {
    if (uses_[reg].form == Form::kWord && !IsConstant(reg))
      Write(reg, {Form::kWord, std::to_string(kUnset)});
  }
}

bool FunctionWriter::IsConstant(Register reg) const {
  return reg >= arguments_ && uses_[reg].writer == nullptr;
}

Value FunctionWriter::Read(Register reg) {
  const Form form = uses_[reg].form;
  if (IsConstant(reg)) return translation_.constants.Of(function_.frame[reg], form);
  is_read_[reg] = true;
  return {form, out_.Let("load {}, ptr {}, align 8", out_.TypeOf(form), slots_[reg])};
}

void FunctionWriter::Write(Register reg, const Value& value) {
  const Form form = uses_[reg].form;
  out_.Do("store {} {}, ptr {}, align 8", out_.TypeOf(form), out_.As(form, value), slots_[reg]);
}

void FunctionWriter::WriteItem(const Instruction& in, const Value& item) {
  const bool is_immediate = in.d == kSmallItem && item.form == Form::kWord;
  Write(in.a, is_immediate ? Value{Form::kNumber, out_.Let("ashr i64 {}, 1", item.text)} : item);
}

// `instruction` ends the block.
void FunctionWriter::Leave(std::string_view instruction) {
  out_.Do("{}", instruction);
  out_.Put(out_.NewName());
}

void FunctionWriter::BailOut() {
  out_.Require("false");
  Leave("unreachable");
}

Value FunctionWriter::Arithmetic(const Instruction& in) {
  if (in.d != kExact || translation_.widths.int_bits != 64)
    return out_.Call(ArithmeticOf(in.op), {Read(in.b), Read(in.c)});
  constexpr std::array kNames = {"add nsw", "sub nsw", "mul nsw", "udiv", "urem"};
  const char* name = kNames[static_cast<size_t>(in.op) - static_cast<size_t>(Op::kAdd)];
  const std::string left = Read(in.b, Form::kInt);
  return {Form::kInt, out_.Let("{} i64 {}, {}", name, left, Read(in.c, Form::kInt))};
}

std::string FunctionWriter::Truth(Register reg) {
  const bool is_sequence = uses_[reg].form == Form::kObject && function_.kinds[reg] != Kind::kRange;
  return out_.Truth(is_sequence ? Length(reg) : Read(reg));
}

// a == b, or a < b.
std::string FunctionWriter::Compare(Register a, Register b, bool for_equality) {
  using enum Primitive;
  const Form form = uses_[a].form == uses_[b].form ? uses_[a].form : Form::kWord;
  if (form == Form::kTruth) {
    const std::string left = Read(a, form);
    return out_.Let("icmp {} i1 {}, {}", for_equality ? "eq" : "ult", left, Read(b, form));
  }
  Primitive test = for_equality ? kEqual : kLess;
  if (form == Form::kInt) test = for_equality ? kIntEqual : kIntLess;
  if (form == Form::kSet) test = kSetEqual;
  const bool are_texts = function_.kinds[a] == Kind::kText && function_.kinds[b] == Kind::kText;
  if (for_equality && form == Form::kObject && are_texts) test = kTextsEqual;
  return out_.Call(test, {Read(a), Read(b)}).text;
}

// A constant list, tuple or string, or else null. It is frozen.
const Object* FunctionWriter::TableIn(Register reg) const {
  const Word word = function_.frame[reg];
  return IsConstant(reg) && (IsListOrTuple(word) || IsText(word)) ? &ObjectOf(word) : nullptr;
}

Value FunctionWriter::Length(Register sequence) {
  if (const Object* table = TableIn(sequence)) return Value::Number(table->size);
  if (const auto list = short_lists_.find(sequence); list != short_lists_.end())
    return out_.Call(Primitive::kShortLength, {list->second.address});
  if (points_ && points_->IsList(sequence)) return points_->Length(sequence);
  if (packer_ && packer_->IsPackedList(sequence)) return packer_->Length(sequence);
  return out_.Call(Primitive::kLength, {Read(sequence)});
}

Value FunctionWriter::Item(Register sequence, const Value& index, Form form) {
  if (const auto list = short_lists_.find(sequence); list != short_lists_.end())
    return out_.Call(Primitive::kShortItem, {list->second.layout, list->second.address, index});
  if (points_ && points_->IsList(sequence)) return points_->Item(sequence, index);
  if (packer_ && packer_->ReadsPacked(sequence)) return packer_->Item(sequence, index);
  if (const Object* table = TableIn(sequence);
      table != nullptr && table->size > Constants::kLargestCopied) {
    const std::string items =
        out_.Let("inttoptr i64 {} to ptr", reinterpret_cast<uintptr_t>(table->items));
    return out_.LoadItem({Form::kAddress, items}, index, form);
  }
  return out_.LoadItem(out_.Call(Primitive::kItemsAddress, {Read(sequence)}), index, form);
}

// A number that is in range.
Value FunctionWriter::Index(Register sequence, Register index) {
  return out_.Call(Primitive::kResolveIndex, {Read(index), Length(sequence)});
}

void FunctionWriter::Next(const Instruction& in) {
  const Value index = {Form::kNumber, Read(in.c, Form::kNumber)};
  if (function_.kinds[in.b] == Kind::kSet) {
    const Value set = {Form::kSet, Read(in.b, Form::kSet)};
    const Value goes_on = out_.Call(Primitive::kHasNextMember, {set, index});
    out_.JumpIf(out_.Let("xor i1 {}, true", goes_on.text), LabelOf(in.e));
    Write(in.a, out_.Call(Primitive::kNextMember, {set, index}));
    Write(in.b, out_.Call(Primitive::kMembersAfter, {set}));
  } else {
    out_.JumpIf(out_.Let("icmp uge i64 {}, {}", index.text, Length(in.b).text), LabelOf(in.e));
    WriteItem(in, Item(in.b, index, uses_[in.a].form));
  }
  Write(in.c, {Form::kNumber, out_.Let("add i64 {}, 1", index.text)});
}

// Whether `canonical` makes this State only to return it at once.
bool FunctionWriter::IsReturnedPosition(const Instruction& in) const {
  const Instruction* next = &in + 1;
  return entry_ == Entry::kCanonical && next != &function_.code.back() + 1 &&
         next->op == Op::kReturn && next->b == in.a;
}

void FunctionWriter::NewObject(const Instruction& in) {
  if (IsReturnedPosition(in)) {
    std::vector<NextField> fields(layout_.field_count());
    for (size_t i = 0; i < fields.size(); ++i) {
      const Register given = ListOf(function_, in)[i];
      fields[i].value = listed_items_.contains(given) ? listed_items_.at(given) : Read(given);
    }
    ReturnFields(fields);
    return;
  }
  if (const auto items = listed_items_.find(in.a); items != listed_items_.end()) {
    for (size_t index = 0; const Register item : ListOf(function_, in))
      out_.StoreItem(items->second, Value::Number(index++), Read(item));
    return;
  }
  const Value object =
      out_.Call(Primitive::kNewSequence, {Value::Number(in.b), Value::Number(in.d)});
  const Value members = out_.Call(Primitive::kMembersAddress, {object});
  size_t index = 0;
  for (const Register item : ListOf(function_, in))
    out_.StoreItem(members, Value::Number(index++), Read(item));
  Write(in.a, object);
}

void FunctionWriter::Global(const Instruction& in) {
  if (!translation_.spec.binds_globals()) {
    const Value globals = out_.Call(Primitive::kGlobalsAddress, {});
    const std::string global =
        out_.Let("load i64, ptr {}, !invariant.load !{{}}",
                 out_.Let("getelementptr i64, ptr {}, i64 {}", globals.text, in.b));
    out_.Require(out_.Let("icmp ne i64 {}, {}", global, kUnset));
    Write(in.a, {Form::kWord, global});
  } else if (const Word global = translation_.rules.globals[in.b]; global != kUnset) {
    Write(in.a, translation_.constants.Of(global, uses_[in.a].form));
  } else {
    BailOut();
  }
}

// A field's bounds come from the globals.
void FunctionWriter::Store(const Instruction& in, const Value& value) {
  const size_t field = SmallValue(function_.frame[in.c]);
  const Layout& declared = translation_.rules.layout;
  const FieldLayout& layout = declared.field(field);
  if (translation_.spec.binds_globals()) {
    Write(in.a, Packer::Admit(declared, field, value, translation_.constants, out_));
  } else if (layout.is_int() && !layout.is_bounded && value.form == Form::kInt) {
    Write(in.a, value);
  } else {
    Write(in.a, out_.Call(Routine::kStore, {value, Read(in.c)}));
  }
}

// Three routines find out from a Word what native code already knows, so it goes straight on.
void FunctionWriter::RunRoutine(const Instruction& in) {
  if (const auto put = packed_puts_.find(in.a); put != packed_puts_.end()) {
    out_.Do("store i64 {}, ptr {}", Index(in.b, in.c).text, put->second.index);
    out_.Do("store i64 {}, ptr {}", Read(in.d, Form::kWord), put->second.item);
    return;
  }
  std::vector<Value> arguments;
  for (const Register argument : ArgumentsOf(in)) arguments.push_back(Read(argument));
  const Form form = arguments[0].form;
  if (in.routine == Routine::kStore) {
    Store(in, arguments[0]);
  } else if (in.routine == Routine::kCopy && (form == Form::kSet || form == Form::kObject)) {
    Write(in.a, out_.Call(form == Form::kSet ? Primitive::kCopyMembers : Primitive::kCopyItems,
                          arguments));
  } else {
    Write(in.a, out_.Call(in.routine, std::move(arguments)));
  }
}

}  // namespace zermelo::rules
