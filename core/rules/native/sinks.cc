// Writes how a kernel is given its moves: see hot/compiled_rules.h.

#include <algorithm>
#include <utility>

#include "core/rules/ir/operands.h"
#include "core/rules/native/function_writer.h"
#include "core/rules/native/hot/compiled_rules.h"

namespace zermelo::rules {

void FunctionWriter::MoveToSink(const Instruction& in) {
  const std::span<const Register> operands = ListOf(function_, in);
  if (packer_) {
    const PackedMove move = PackMove(operands);
    CallSink(move.target.text, move.size.text, "0", move.points);
  } else if (!translation_.rules.program.traits.splits) {
    const Value turn = TurnAfter(operands[1]);
    const PointWriter::Target target =
        points_->Locate(NextFields(operands.subspan(kFirstFieldInMove)), turn);
    OfferTarget(target, ReadPoints(operands[0]));
  } else if (!progression_) {
    CallSink("null", "0", "0", {Form::kWord, "0"});
  }
  if (progression_) EndTerm();
}

// What is known to be small need not be checked as it is made a Word.
Value FunctionWriter::ReadPoints(Register points) {
  const bool is_small = std::ranges::all_of(function_.code, [&](const Instruction& in) {
    return !HasResult(in.op) || in.a != points || (IsArithmetic(in.op) && in.d == kExact);
  });
  if (!is_small || points < arguments_ || IsConstant(points) || uses_[points].form != Form::kInt ||
      translation_.widths.int_bits != 64) {
    return Read(points);
  }
  return {Form::kNumber, Read(points).text};
}

void FunctionWriter::OfferTarget(const PointWriter::Target& target, const Value& points) {
  if (progression_) {
    out_.Call(Primitive::kSetTerm, {progression_->address,
                                    Value::Number(progression_->line++),
                                    Value::Number(progression_->term),
                                    {Form::kAddress, target.address},
                                    {Form::kNumber, target.index},
                                    points});
    return;
  }
  const std::string done = out_.NewName();
  if (target.is_outside != "false") {
    const std::string inside = out_.NewName();
    out_.JumpIf(out_.Let("xor i1 {}, true", target.is_outside), inside);
    points_->RequireExact(target);
    const Value ending = {Form::kWord,
                          out_.Let("call i64 @rules_result(ptr %context, ptr {})", target.address)};
    const Value outcome =
        out_.Call(Primitive::kOutcomeAt, {{Form::kAddress, target.address}, ending});
    CallSink(target.address, std::to_string(Signed(kEndsOutside)), outcome.text, points);
    out_.Do("br label {}", done);
    out_.Put(inside);
  }
  CallSink(target.address, std::to_string(target.changed), target.index, points);
  out_.Do("br label {}", done);
  out_.Put(done);
}

void FunctionWriter::StartProgression(const Instruction& in) {
  progression_ = {
      {Form::kAddress, out_.Reserve(fmt::format("[{} x i8]", sizeof(ArrayProgression)))},
      {Form::kNumber, Read(in.b, Form::kNumber)}};
  out_.Call(Primitive::kCountDownTerms, {{Form::kAddress, "%ticks"}, progression_->count});
}

void FunctionWriter::EndTerm() {
  const size_t lines = std::exchange(progression_->line, 0);
  if (progression_->term++ < ArrayProgression::kLast) return;
  ReturnUnless(out_.Let("call zeroext i1 %progression_sink(ptr %state, ptr {}, i64 {}, i64 {})",
                        progression_->address.text, progression_->count.text, lines));
  progression_.reset();
}

void FunctionWriter::ReturnUnless(const std::string& wants_more) {
  const std::string done = out_.NewName();
  out_.JumpIf(wants_more, done);
  out_.Do("ret i64 0");
  out_.Put(done);
}

void FunctionWriter::CallSink(const std::string& target, const std::string& size,
                              const std::string& index, const Value& points) {
  const std::string gain = out_.As(Form::kWord, points);
  out_.Require(out_.Let("icmp eq i64 {}, 0", out_.Let("and i64 {}, 1", gain)));
  ReturnUnless(out_.Let("call zeroext i1 %sink(ptr %state, ptr {}, i64 {}, i64 {}, i64 {})", target,
                        size, index, gain));
}

}  // namespace zermelo::rules
