#include "core/rules/native/registers.h"

#include "core/rules/ir/operands.h"

namespace zermelo::rules {
namespace {

Form FormOf(Kind kind) {
  switch (kind) {
    case Kind::kBool:
      return Form::kTruth;
    case Kind::kInt:
      return Form::kInt;
    case Kind::kSet:
      return Form::kSet;
    case Kind::kNever:
    case Kind::kIntOrBool:
    case Kind::kOutcome:
    case Kind::kMixed:
      return Form::kWord;
    default:
      return Form::kObject;
  }
}

}  // namespace

std::vector<RegisterUse> AnalyzeRegisters(const Function& function) {
  std::vector<RegisterUse> uses;
  uses.reserve(function.kinds.size());
  for (const Kind kind : HeldKinds(function)) uses.push_back({.form = FormOf(kind)});
  for (const Instruction& in : function.code) {
    for (const Register read : in.op == Op::kRoutine ? ArgumentsOf(in) : InputsOf(function, in)) {
      ++uses[read].reads;
    }
    if (HasResult(in.op)) uses[in.a].writer = &in;
  }
  return uses;
}

std::span<const Register> ListOf(const Function& function, const Instruction& in) {
  return std::span(function.lists).subspan(in.c, in.d);
}

std::vector<Register> ArgumentsOf(const Instruction& in) {
  std::vector<Register> arguments = {in.b, in.c, in.d, in.e};
  arguments.resize(ArityOf(in.routine));
  return arguments;
}

}  // namespace zermelo::rules
