// Writes what is done to the lists that optimize/short_lists.h finds. Each is a ShortList on the
// stack, which LLVM will do away with. So a move such as `rows=s.rows[:r] + [c]` is a few shifts.

#include <algorithm>

#include "core/rules/ir/operands.h"
#include "core/rules/native/function_writer.h"
#include "core/rules/optimize/short_lists.h"

namespace zermelo::rules {

void FunctionWriter::ChooseShortLists() {
  if (entry_ != Entry::kMoves || !packer_ || translation_.rules.program.traits.splits ||
      translation_.widths.lists == Widths::Lists::kAny) {
    return;
  }
  for (Register field = 0; field < layout_.field_count(); ++field) {
    const FieldLayout& list = layout_.field(field);
    if (!packer_->IsPackedList(field) || list.most_items * list.item().bits > 64) continue;
    std::optional<Object::Kind> kept_kind;
    if (list.is_text) kept_kind = Object::Kind::kText;
    if (list.is_general) kept_kind = list.is_tuple ? Object::Kind::kTuple : Object::Kind::kList;
    for (const Register reg : FindShortLists(function_, field, kept_kind)) {
      if (packed_puts_.contains(reg)) continue;
      short_lists_[reg] = {field,
                           translation_.constants.Of(layout_, field),
                           {Form::kAddress, out_.Reserve("{i64, i64}")}};
    }
  }
}

// Sets the ShortList at `address` to the list in `source`, which is another or the field.
void FunctionWriter::LoadShortList(const Value& address, Register source) {
  if (const auto other = short_lists_.find(source); other != short_lists_.end()) {
    out_.Do("call void @llvm.memcpy(ptr align 8 {}, ptr align 8 {}, i64 16, i1 false)",
            address.text, other->second.address.text);
  } else {
    packer_->ReadShort(source, address);
  }
}

// Returns false, and does nothing, unless the instruction makes one or changes one.
bool FunctionWriter::StepOnShortList(const Instruction& in) {
  using enum Primitive;
  const auto runs = [&](Routine routine) { return in.op == Op::kRoutine && in.routine == routine; };
  const bool changes = runs(Routine::kAppend) || runs(Routine::kSetItem);
  const auto found = short_lists_.find(changes ? in.b : in.a);
  if (!HasResult(in.op) || found == short_lists_.end()) return false;
  const auto& [index, field, list] = found->second;
  if (in.op == Op::kNewObject) {
    out_.Do("store {{i64, i64}} zeroinitializer, ptr {}", list.text);
    for (const Register item : ListOf(function_, in))
      out_.Call(kAppendShort, {field, list, Read(item)});
    return true;
  }
  const Value more = {Form::kAddress, out_.Reserve("{i64, i64}")};
  const bool adds_short = runs(Routine::kConcat) && (short_lists_.contains(in.c) || in.c == index);
  if (adds_short) LoadShortList(more, in.c);
  if (changes) {
    Write(in.a, {Form::kWord, std::to_string(kNone)});
  } else if (in.a != in.b) {
    LoadShortList(list, in.b);
  }
  if (runs(Routine::kAppend)) {
    out_.Call(kAppendShort, {field, list, Read(in.c)});
  } else if (runs(Routine::kSetItem) || runs(Routine::kPut)) {
    out_.Call(kSetShortItem, {field, list, Index(in.b, in.c), Read(in.d)});
  } else if (runs(Routine::kSlice)) {
    out_.Call(kSliceShort, {field, list, Read(in.c), Read(in.d)});
  } else if (runs(Routine::kSplice)) {
    out_.Call(kSpliceShort, {field, list, Read(in.c), Read(in.d), Read(in.e)});
  } else if (runs(Routine::kConcat)) {
    out_.Call(adds_short ? kExtendShort : kExtendShortByObject,
              {field, list, adds_short ? more : Read(in.c)});
  }
  return true;
}

// Whether this kLoop closes a loop over a few items, with no other inside it. That need not poll.
bool FunctionWriter::EndsBriefLoop(const Instruction& end) const {
  const Instruction* code = function_.code.data();
  const Instruction* head = code + end.e;
  const bool has_inner = std::ranges::any_of(function_.code, [&](const Instruction& in) {
    return HasTarget(in.op) && code + in.e <= &in && &in != &end && in.e >= end.e &&
           code + in.e <= &end;
  });
  while (head->op == Op::kCopy) ++head;
  if (has_inner || head->op != Op::kNext) return false;
  if (function_.kinds[head->b] == Kind::kSet) return translation_.widths.set_bits != Widths::kAny;
  return short_lists_.contains(head->b) ||
         (entry_ && IsPackedList(head->b) && (points_ || layout_.field(head->b).most_items <= 256));
}

}  // namespace zermelo::rules
