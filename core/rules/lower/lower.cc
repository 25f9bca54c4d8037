#include "core/rules/lower/lower.h"

#include <algorithm>
#include <array>
#include <stdexcept>

#include "core/rules/lower/function_lowerer.h"
#include "core/rules/override.h"

namespace zermelo::rules {
namespace lower {

void FunctionLowerer::Lower(const infer::TypedFunction& function) {
  out_.place = function.place;
  out_.StartFunction(function);
  for (const Term* argument : function.arguments) operands_[argument] = Temporary(argument->type);
  LowerBlock(function.body);
  out_.Emit({.op = Op::kReturn, .b = out_.Unset()});
  out_.FinishFunction();
}

void FunctionLowerer::LowerBlock(const Block& block) {
  for (const Term* term : block.terms) {
    const Override<Place> place(out_.place, term->place);
    if (std::optional<Operand> value = LowerValue(*term)) {
      out_.Charge(sizeof(Operand));
      operands_[term] = *std::move(value);
    } else {
      LowerEffect(*term);
    }
  }
}

void FunctionLowerer::LowerInto(Register result, const Block& block) {
  LowerBlock(block);
  out_.Copy(result, RegisterOf(block.result));
}

// Does nothing if the term has no value.
std::optional<Operand> FunctionLowerer::LowerValue(const Term& term) {
  const Type& type = term.type;
  const auto number = static_cast<uint32_t>(term.number);
  const auto operand = [&](size_t i) { return OperandOf(term.operands[i]); };
  switch (term.operation) {
    case Operation::kLocal: {
      Operand local{type, out_.NewRegister(type), /*is_variable=*/true};
      if (number == 1) out_.Copy(local.reg, out_.Unset());
      return local;
    }
    case Operation::kRead:
      return operand(0);
    case Operation::kHold:
      return Hold(operand(0));
    case Operation::kView:
      return View(operand(0), type);
    case Operation::kGlobal:
      return Produce(type, Op::kGlobal, number, out_.Text(term.text));
    case Operation::kInput:
      return Produce(type, Op::kInput, number, Box(operand(0)));
    case Operation::kRecord:
      return Operand{.type = type, .members = std::make_shared<const Operands>(OperandsOf(term))};
    case Operation::kObject:
      return ProduceFromList(type, Op::kNewObject, number, OperandsOf(term));
    case Operation::kMember:
      return Member(operand(0), number, type);
    case Operation::kItem:
      return Produce(type, Op::kItem, operand(0).reg, operand(1).reg);
    case Operation::kLength:
      return Produce(type, Op::kLength, operand(0).reg);
    case Operation::kArithmetic:
      return Produce(type, static_cast<Op>(static_cast<uint32_t>(Op::kAdd) + number),
                     operand(0).reg, operand(1).reg);
    case Operation::kRoutine:
      return Run(type, static_cast<Routine>(number), OperandsOf(term));
    case Operation::kTruth:
      return LowerTruth(term);
    case Operation::kChoice:
      return LowerChoice(term);
    case Operation::kAndOr:
      return LowerAndOr(term);
    case Operation::kCall:
      return ProduceFromList(type, Op::kCall, number, OperandsOf(term));
    case Operation::kClosure:
      return ProduceFromList(type, Op::kClosure, number, OperandsOf(term));
    case Operation::kCallValue:
      return ProduceFromList(type, Op::kCallValue, 0, OperandsOf(term));
    case Operation::kStart:
      return ProduceFromList(type, Op::kStart, number, OperandsOf(term));
    case Operation::kInline:
      return LowerInline(term);
    default:
      return std::nullopt;
  }
}

void FunctionLowerer::LowerEffect(const Term& term) {
  const auto operand = [&](size_t i) { return RegisterOf(term.operands[i]); };
  switch (term.operation) {
    case Operation::kAssign:
      out_.Copy(operand(0), operand(1));
      break;
    case Operation::kSetGlobal:
      out_.Emit({.op = Op::kSetGlobal, .b = static_cast<uint32_t>(term.number), .c = operand(0)});
      break;
    case Operation::kIf:
      LowerIf(term);
      break;
    case Operation::kWhile:
      LowerWhile(term);
      break;
    case Operation::kFor:
      LowerFor(term);
      break;
    case Operation::kBreak:
      out_.Jump(exits_.at(term.target).done);
      break;
    case Operation::kContinue:
      out_.Jump(exits_.at(term.target).next);
      break;
    case Operation::kTry:
      LowerTry(term);
      break;
    case Operation::kAssert:
      LowerAssert(term);
      break;
    case Operation::kFailIfSame:
      out_.Emit(
          {.op = Op::kFailIfSame, .b = operand(0), .c = operand(1), .d = out_.Text(term.text)});
      break;
    case Operation::kReturn:
      LowerReturn(term);
      break;
    case Operation::kGenerator:
    case Operation::kCoroutine:
      break;  // The loop over it writes its code.
    case Operation::kYield:
      LowerYield(term);
      break;
    case Operation::kNeedGame:
      out_.Emit({.op = Op::kNeedGame});
      break;
    case Operation::kDeclare:
      out_.Emit({.op = Op::kDeclare});
      break;
    case Operation::kOffer:
      Offer(OperandOf(term.operands[0]));
      break;
    default:
      throw std::logic_error("a block lists a term that is only an operand or a test");
  }
}

}  // namespace lower

std::unique_ptr<Program> Lower(const infer::TypedProgram& typed, Budget& budget) {
  auto program = std::make_unique<Program>(Program{typed.info});
  lower::Builder builder(*program, budget);
  for (const infer::TypedFunction& function : typed.functions) {
    lower::FunctionLowerer(typed.info, builder).Lower(function);
  }
  return program;
}

}  // namespace zermelo::rules
