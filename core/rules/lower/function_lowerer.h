// Lowers one function. lower.h gives the method.

#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "core/rules/infer/typed_tree.h"
#include "core/rules/lower/builder.h"

namespace zermelo::rules::lower {

using infer::Block;
using infer::Operation;
using infer::Term;

// Where a value is: in a register, or as the members of a record that is not an Object yet.
struct Operand {
  Type type;
  Register reg = 0;
  bool is_variable = false;  // Whether a later statement may change `reg`.
  std::optional<int64_t> constant;
  std::shared_ptr<const std::vector<Operand>> members;
};

using Operands = std::vector<Operand>;

class FunctionLowerer {
 public:
  FunctionLowerer(const ProgramInfo& info, Builder& out) : info_(info), out_(out) {}

  void Lower(const infer::TypedFunction& function);

 private:
  // Writes the body of a loop, given its item. It is called exactly once.
  using Consumer = absl::FunctionRef<void(const Operand&)>;

  // Where the terms inside a loop or an inlined call go to leave it.
  struct Exits {
    Label next{}, done{};
    std::optional<Register> result;
  };

  // values.cc
  Operand OperandOf(const Term* term);
  Operands OperandsOf(const Term& term);
  Register RegisterOf(const Term* term) { return Box(OperandOf(term)); }
  Operand Temporary(const Type& type) { return {type, out_.NewRegister(type)}; }
  Operand Produce(const Type& type, Op op, uint32_t b, uint32_t c = 0);
  Operand ProduceFromList(const Type& type, Op op, uint32_t b, const Operands& list);
  Operand Run(const Type& type, Routine routine, const Operands& arguments);
  Register Box(const Operand& value);
  Operand Member(const Operand& whole, size_t index, const Type& type);
  Operand Hold(const Operand& value);
  Operand View(const Operand& value, const Type& type);
  void Offer(const Operand& move);
  void LeavePart(const Operand& state);

  // lower.cc
  void LowerBlock(const Block& block);
  void LowerInto(Register result, const Block& block);
  std::optional<Operand> LowerValue(const Term& term);
  void LowerEffect(const Term& term);

  // branches.cc
  void Branch(const Block& test, bool when, Label target);
  void BranchOnComparison(const Term& comparison, bool when, Label target);
  Operand LowerTruth(const Term& term);
  Operand LowerChoice(const Term& term);
  Operand LowerAndOr(const Term& term);
  void LowerIf(const Term& term);
  void LowerAssert(const Term& term);
  void LowerTry(const Term& term);
  Operand LowerInline(const Term& term);
  void LowerReturn(const Term& term);

  // loops.cc
  void LowerWhile(const Term& term);
  void LowerFor(const Term& term);
  Operand Pull(const Term& iterable, Register started, Label done);
  void Each(const Term& iterable, Consumer consumer);
  void EachOfRange(const Operand& range, Consumer consumer);
  void EachOfObject(const Operand& items, const Type& item_type, Consumer consumer);
  void EachOfAnything(const Operand& iterable, Consumer consumer);
  void EachOfGenerator(const Term& generator, Consumer consumer);
  void EachOfCoroutine(const Term& call, Consumer consumer);
  void LowerYield(const Term& term);

  const ProgramInfo& info_;
  Builder& out_;
  absl::flat_hash_map<const Term*, Operand> operands_;
  absl::flat_hash_map<const Term*, Exits> exits_;
  absl::flat_hash_map<const Term*, const Consumer*> consumers_;  // Of each generator that is open.
};

}  // namespace zermelo::rules::lower
