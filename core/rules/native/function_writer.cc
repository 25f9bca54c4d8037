// Writes the instructions that compute.

#include "core/rules/native/function_writer.h"

#include <array>
#include <set>

#include "core/rules/native/routines.h"

namespace zermelo::rules {
namespace {

constexpr auto kArithmetic =
    std::to_array<std::string_view>({"add", "subtract", "multiply", "divide", "modulo", "and", "or",
                                     "xor", "shift_left", "shift_right"});

std::string LabelOf(size_t instruction) { return fmt::format("%at{}", instruction); }

}  // namespace

FunctionWriter::FunctionWriter(Translation& translation, uint32_t index)
    : translation_(translation),
      layout_(translation.rules.layout),
      index_(index),
      function_(translation.rules.program.functions[index]),
      uses_(SurveyRegisters(function_)),
      is_read_(uses_.size()) {}

void FunctionWriter::Body() {
  for (const RegisterUse& use : uses_) {
    slots_.push_back(is_coroutine_ ? out_.NewName() : out_.Reserve(TypeOf(use.form)));
  }
  std::set<size_t> targets;
  for (const Instruction& in : function_.code) {
    if (in.op >= Op::kJump && in.op <= Op::kNext) targets.insert(in.e);
  }
  for (size_t i = 0; i < function_.code.size(); ++i) {
    if (targets.contains(i)) {
      out_.Do("br label {}", LabelOf(i));
      out_.Put(LabelOf(i));
    }
    Step(function_.code[i]);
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
    case Op::kShiftRight: {
      const auto op = static_cast<size_t>(in.op);
      Write(in.a, {Form::kInt, out_.Let("call %int @{}(ptr %context, i32 {}, %int {}, %int {})",
                                        kArithmetic[op - static_cast<size_t>(Op::kAdd)], op,
                                        Read(in.b, Form::kInt), Read(in.c, Form::kInt))});
      break;
    }
    case Op::kLoop:
      out_.Do("call void @tick(ptr %context, ptr %ticks)");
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
      Write(in.a, Item(in.b, Index(in.b, in.c), uses_[in.a].form));
      break;
    case Op::kMember:
      Write(in.a, out_.LoadItem(
                      out_.Let("call ptr @member(ptr {}, i64 {})", Read(in.b, Form::kObject), in.c),
                      uses_[in.a].form));
      break;
    case Op::kLength:
      Write(in.a, {Form::kInt, out_.Let("call %int @from_i64(i64 {})", Length(in.b))});
      break;
    case Op::kPack:
      NewObject(in);
      break;
    case Op::kRoutine:
      RunRoutine(in);
      break;
    case Op::kGlobal:
      if (const Word global = translation_.rules.globals[in.b]; global != kUnset) {
        Write(in.a, translation_.constants.Of(global, uses_[in.a].form));
      } else {
        BailOut();
      }
      break;
    case Op::kRefuse:
      out_.Need(out_.Let("xor i1 {}, true", Compare(in.b, in.c, /*for_equality=*/true)));
      break;
    case Op::kCall:
      Call(in);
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
      Move(in);
      break;
    default:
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
  return {form, out_.Let("load {}, ptr {}, align 8", TypeOf(form), slots_[reg])};
}

void FunctionWriter::Write(Register reg, const Value& value) {
  const Form form = uses_[reg].form;
  out_.Do("store {} {}, ptr {}, align 8", TypeOf(form), out_.As(form, value), slots_[reg]);
}

// `instruction` ends the block.
void FunctionWriter::Leave(std::string_view instruction) {
  out_.Do("{}", instruction);
  out_.Put(out_.NewName());
}

void FunctionWriter::BailOut() {
  out_.Need("false");
  Leave("unreachable");
}

std::string FunctionWriter::Truth(Register reg) {
  if (uses_[reg].form == Form::kObject && function_.kinds[reg] != Kind::kRange) {
    return out_.Let("icmp ne i64 {}, 0", Length(reg));
  }
  return out_.Truth(Read(reg));
}

// a == b, or a < b.
std::string FunctionWriter::Compare(Register a, Register b, bool for_equality) {
  Form form = uses_[a].form == uses_[b].form ? uses_[a].form : Form::kWord;
  if (form == Form::kObject) form = Form::kWord;
  const std::string_view name = form == Form::kWord ? "word" : TypeOf(form).substr(1);
  return out_.Let("call i1 @{0}_{1}(ptr %context, {2} {3}, {2} {4})", name,
                  for_equality ? "equal" : "less", TypeOf(form), Read(a, form), Read(b, form));
}

std::string FunctionWriter::Length(Register sequence) {
  if (packer_ && packer_->CanPut(sequence)) return packer_->Length(sequence);
  return out_.Let("call i64 @length(ptr {})", Read(sequence, Form::kObject));
}

Value FunctionWriter::Item(Register sequence, const std::string& index, Form form) {
  if (packer_ && packer_->CanRead(sequence)) return packer_->Item(sequence, index);
  return out_.LoadItem(
      out_.Let("call ptr @item(ptr {}, i64 {})", Read(sequence, Form::kObject), index), form);
}

// An i64 that is in range.
std::string FunctionWriter::Index(Register sequence, Register index) {
  return out_.Let("call i64 @resolve(%int {}, i64 {})", Read(index, Form::kInt), Length(sequence));
}

void FunctionWriter::Next(const Instruction& in) {
  const std::string index = out_.Let("call i64 @to_i64(%int {})", Read(in.c, Form::kInt));
  if (function_.kinds[in.b] == Kind::kSet) {
    const std::string set = Read(in.b, Form::kSet);
    const std::string goes_on = out_.Let("call i1 @set_goes_on(%set {}, i64 {})", set, index);
    out_.JumpIf(out_.Let("xor i1 {}, true", goes_on), LabelOf(in.e));
    Write(in.a, {Form::kInt, out_.Let("call %int @set_next(%set {}, i64 {})", set, index)});
    Write(in.b, {Form::kSet, out_.Let("call %set @set_rest(%set {})", set)});
  } else {
    out_.JumpIf(out_.Let("icmp uge i64 {}, {}", index, Length(in.b)), LabelOf(in.e));
    Write(in.a, Item(in.b, index, uses_[in.a].form));
  }
  Write(in.c,
        {Form::kInt, out_.Let("call %int @from_i64(i64 {})", out_.Let("add i64 {}, 1", index))});
}

void FunctionWriter::NewObject(const Instruction& in) {
  constexpr uint8_t kFirstCapacityLog2 = 4;
  Object header = {.kind = static_cast<Object::Kind>(in.b), .size = in.d};
  // An empty list is about to be filled.
  if (header.kind == Object::Kind::kList && in.d == 0) header.capacity_log2 = kFirstCapacityLog2;
  const std::string object = out_.Let("call ptr @new(ptr %context, i32 {}, i64 {}, i64 {})",
                                      TagOf(header), in.d, header.capacity());
  size_t index = 0;
  for (const Register item : ListOf(function_, in)) {
    out_.StoreItem(out_.Let("call ptr @member(ptr {}, i64 {})", object, index++), Read(item));
  }
  Write(in.a, {Form::kObject, object});
}

void FunctionWriter::RunRoutine(const Instruction& in) {
  if (const auto put = packed_puts_.find(in.a); put != packed_puts_.end()) {
    out_.Do("store i{} {}, ptr {}", *layout_.fields()[in.b].bits,
            packer_->Put(in.b, Index(in.b, in.c), Read(in.d)), put->second);
    return;
  }
  if (in.routine == Routine::kStore && StoreInline(in)) return;
  std::vector<Value> arguments;
  for (const Register argument : ArgumentsOf(in)) arguments.push_back(Read(argument));
  Write(in.a, CallRoutine(in.routine, arguments, translation_.widths, out_));
}

// Checks the bounds of an int or a set, where that is simple.
bool FunctionWriter::StoreInline(const Instruction& in) {
  const FieldLayout& field = layout_.fields()[SmallValue(function_.frame[in.c])];
  const Widths widths = translation_.widths;
  if (field.is_bool || !field.is_bounded || field.low >= field.high) return false;
  if (field.kind == Kind::kInt && widths.HoldsInts(field)) {
    out_.Need(out_.Let("icmp ule %int {}, {}",
                       out_.Let("sub %int {}, {}", Read(in.b, Form::kInt), field.low.ToString()),
                       (field.high - field.low - 1).ToString()));
  } else if (field.kind == Kind::kSet && widths.HoldsSets(field)) {
    const mpz_class allowed =
        (mpz_class(1) << field.high.small()) - (mpz_class(1) << field.low.small());
    out_.Need(out_.Let("icmp eq %set {}, {}",
                       out_.Let("or %set {}, {}", Read(in.b, Form::kSet), allowed.get_str()),
                       allowed.get_str()));
  } else {
    return false;
  }
  Write(in.a, Read(in.b));
  return true;
}

}  // namespace zermelo::rules
