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

// A register keeps the form of a Word if it may hold what its Kind does not cover.
std::vector<RegisterUse> AnalyzeRegisters(const Function& function) {
  std::vector<RegisterUse> uses;
  uses.reserve(function.kinds.size());
  for (const Kind kind : function.kinds) uses.push_back({.form = FormOf(kind)});
  for (const Instruction& in : function.code) {
    for (const Register read : in.op == Op::kRoutine ? ArgumentsOf(in) : InputsOf(function, in)) {
      ++uses[read].reads;
    }
    if (HasResult(in.op)) uses[in.a].writer = &in;
  }
  const Instruction* last = nullptr;
  for (const Instruction& in : function.code) {
    // A variable that may have no value yet.
    if (in.op == Op::kFailIfSame && uses[in.c].writer == nullptr &&
        function.frame[in.c] == kUnset) {
      uses[in.b].form = Form::kWord;
    }
    // The left side of `or` may be None.
    if (in.op == Op::kJumpIfTrue && last != nullptr && last->op == Op::kCopy && last->a == in.b &&
        uses[last->b].form == Form::kWord) {
      uses[in.b].form = Form::kWord;
    }
    // The part that a stored move leaves has kUnset for each field that is kept.
    for (const Register field :
         in.op == Op::kPart ? ListOf(function, in) : std::span<const Register>()) {
      if (uses[field].writer != nullptr && uses[field].writer->op == Op::kMember)
        uses[field].form = Form::kWord;
    }
    last = &in;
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
