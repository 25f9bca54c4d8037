// Lowers tests to jumps, and all that jumps only forwards.

#include <utility>
#include <vector>

#include "absl/strings/str_split.h"
#include "core/rules/lower/function_lowerer.h"
#include "core/rules/override.h"

namespace zermelo::rules::lower {

// Jumps to `target` if the truth of the test is `when`, and otherwise goes on.
void FunctionLowerer::Branch(const Block& test, bool when, Label target) {
  LowerBlock(test);
  const Term& result = *test.result;
  const Override<Place> place(out_.place, result.place);
  if (result.operation == Operation::kCompare) {
    BranchOnComparison(result, when, target);
  } else if (result.operation == Operation::kNot) {
    Branch(result.blocks[0], !when, target);
  } else if (result.operation == Operation::kAll || result.operation == Operation::kAny) {
    const bool decisive = result.operation == Operation::kAny;
    const Label done = out_.NewLabel();
    for (size_t i = 0; i + 1 < result.blocks.size(); ++i) {
      Branch(result.blocks[i], decisive, decisive == when ? target : done);
    }
    Branch(result.blocks.back(), when, target);
    out_.Put(done);
  } else {
    out_.Jump(target, when ? Op::kJumpIfTrue : Op::kJumpIfFalse, RegisterOf(&result));
  }
}

void FunctionLowerer::BranchOnComparison(const Term& comparison, bool when, Label target) {
  const std::string& relation = comparison.text;
  Register a = RegisterOf(comparison.operands[0]);
  Register b = RegisterOf(comparison.operands[1]);
  if (relation == "==" || relation == "!=") {
    out_.Jump(target, (relation == "==") == when ? Op::kJumpIfEqual : Op::kJumpIfUnequal, a, b);
    return;
  }
  if (!when) std::swap(a, b);  // `not a < b` is `b <= a`.
  out_.Jump(target, (relation == "<") == when ? Op::kJumpIfLess : Op::kJumpIfAtMost, a, b);
}

Operand FunctionLowerer::LowerTruth(const Term& term) {
  const Label done = out_.NewLabel();
  Operand truth = Produce(term.type, Op::kCopy, out_.Truth(false));
  Branch(term.blocks[0], false, done);
  out_.Copy(truth.reg, out_.Truth(true));
  out_.Put(done);
  return truth;
}

Operand FunctionLowerer::LowerChoice(const Term& term) {
  Operand result = Temporary(term.type);
  const Label otherwise = out_.NewLabel();
  const Label done = out_.NewLabel();
  Branch(term.blocks[0], false, otherwise);
  LowerInto(result.reg, term.blocks[1]);
  out_.Jump(done);
  out_.Put(otherwise);
  LowerInto(result.reg, term.blocks[2]);
  out_.Put(done);
  return result;
}

Operand FunctionLowerer::LowerAndOr(const Term& term) {
  Operand result = Temporary(term.type);
  const Label done = out_.NewLabel();
  for (const Block& side : term.blocks) {
    LowerInto(result.reg, side);
    if (&side == &term.blocks.back()) break;
    out_.Jump(done, term.text == "or" ? Op::kJumpIfTrue : Op::kJumpIfFalse, result.reg);
  }
  out_.Put(done);
  return result;
}

void FunctionLowerer::LowerIf(const Term& term) {
  const std::vector<Block>& blocks = term.blocks;
  const Label done = out_.NewLabel();
  for (size_t i = 0; i + 1 < blocks.size(); i += 2) {
    const Label otherwise = out_.NewLabel();
    Branch(blocks[i], false, otherwise);
    LowerBlock(blocks[i + 1]);
    if (i + 3 < blocks.size() || !blocks.back().terms.empty()) out_.Jump(done);
    out_.Put(otherwise);
  }
  LowerBlock(blocks.back());
  out_.Put(done);
}

void FunctionLowerer::LowerAssert(const Term& term) {
  const Label holds = out_.NewLabel();
  Branch(term.blocks[0], true, holds);
  LowerBlock(term.blocks[1]);
  out_.Emit({.op = Op::kFail,
             .b = RegisterOf(term.blocks[1].result),
             .c = static_cast<uint32_t>(term.number),
             .d = out_.Text(term.text)});
  out_.Put(holds);
}

void FunctionLowerer::LowerTry(const Term& term) {
  const Label done = out_.NewLabel();
  std::vector<Label> starts(term.operands.size());
  uint16_t first = out_.handler;
  for (size_t i = starts.size(); i-- > 0;) {
    const Term& clause = *term.operands[i];
    starts[i] = out_.NewLabel();
    first = out_.AddHandler({absl::StrSplit(clause.text, ' ', absl::SkipEmpty()),
                             static_cast<uint32_t>(starts[i]),
                             (operands_[&clause] = Temporary({Kind::kMixed})).reg, first});
  }
  {
    const Override<uint16_t> guarded(out_.handler, first);
    LowerBlock(term.blocks[0]);
  }
  LowerBlock(term.blocks[1]);
  for (size_t i = 0; i < starts.size(); ++i) {
    out_.Jump(done);
    out_.Put(starts[i]);
    LowerBlock(term.blocks[2 + i]);
  }
  out_.Put(done);
}

Operand FunctionLowerer::LowerInline(const Term& term) {
  Exits exits{.done = out_.NewLabel()};
  if (!term.type.is_never()) exits.result = out_.NewRegister(term.type);
  exits_[&term] = exits;
  LowerBlock(term.blocks[0]);
  out_.Put(exits.done);
  return {term.type, exits.result ? *exits.result : out_.Unset()};
}

void FunctionLowerer::LowerReturn(const Term& term) {
  if (term.target == nullptr) {
    out_.Emit({.op = Op::kReturn, .b = RegisterOf(term.operands[0])});
    return;
  }
  const Exits exits = exits_.at(term.target);
  if (exits.result) out_.Copy(*exits.result, RegisterOf(term.operands[0]));
  out_.Jump(exits.done);
}

}  // namespace zermelo::rules::lower
