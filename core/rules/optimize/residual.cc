#include "core/rules/optimize/residual.h"

#include <algorithm>

#include "core/rules/ir/operands.h"

namespace zermelo::rules::optimize {
namespace {

size_t CostToCompile(const Instruction& in) {
  switch (in.op) {
    case Op::kCopy:
    case Op::kPart:  // For these two, see Assumptions::move_weight.
    case Op::kMove:
      return 0;
    case Op::kItem:
    case Op::kRoutine:
      return 3;
    case Op::kNewObject:
      return in.b == ObjectForm(Object::Kind::kList) ? 2 + in.d : 1;  // Most others will be dead.
    default:
      return HasList(in.op) ? 10 : 1;
  }
}

// The test that jumps when this one does not, if there is one.
std::optional<Instruction> Opposite(Instruction test) {
  switch (test.op) {
    case Op::kJumpIfEqual:
    case Op::kJumpIfTrue:
      test.op = static_cast<Op>(static_cast<int>(test.op) + 1);
      return test;
    case Op::kJumpIfUnequal:
    case Op::kJumpIfFalse:
      test.op = static_cast<Op>(static_cast<int>(test.op) - 1);
      return test;
    case Op::kJumpIfLess:
    case Op::kJumpIfAtMost:
      test.op = test.op == Op::kJumpIfLess ? Op::kJumpIfAtMost : Op::kJumpIfLess;
      std::swap(test.b, test.c);
      return test;
    default:
      return std::nullopt;
  }
}

}  // namespace

Residual::Residual(const Function& source, std::span<const Kind> kinds)
    : function_{.program = source.program,
                .index = source.index,
                .parameters = source.parameters,
                .arguments = source.arguments},
      blocks_(1) {
  for (const Kind kind : kinds.first(source.arguments)) NewRegister(kind);
}

Register Residual::NewRegister(Kind kind) {
  is_constant_.push_back(false);
  return function_.AddRegister(kind);
}

Register Residual::Constant(Word word, Kind kind) {
  if (!IsObject(word) && !IsSmallSet(word)) kind = Kind::kMixed;
  if (IsImmediate(word)) kind = Kind::kInt;
  if (HasTag(word, Tag::kBool)) kind = Kind::kBool;
  const auto [entry, is_new] = constants_.try_emplace({word, kind});
  if (is_new) {
    entry->second = NewRegister(kind);
    function_.frame.back() = word;
    is_constant_.back() = true;
  }
  return entry->second;
}

std::optional<Word> Residual::ConstantIn(Register reg) const {
  return is_constant_[reg] ? std::optional(function_.frame[reg]) : std::nullopt;
}

std::optional<int64_t> Residual::IntIn(Register reg) const {
  if (!is_constant_[reg] || !IsImmediate(function_.frame[reg])) return std::nullopt;
  return SmallValue(function_.frame[reg]);
}

BlockId Residual::NewBlock() {
  blocks_.emplace_back();
  return block_count() - 1;
}

void Residual::Emit(BlockId block, Instruction in, std::span<const Register> list) {
  if (HasList(in.op)) {
    in.c = static_cast<uint32_t>(function_.lists.size());
    in.d = static_cast<uint32_t>(list.size());
    function_.lists.insert(function_.lists.end(), list.begin(), list.end());
  }
  in.handler = is_in_try ? 1 : 0;
  weight += CostToCompile(in);
  blocks_[block].code.emplace_back(in, place);
}

void Residual::Jump(BlockId from, BlockId to, Op op) {
  blocks_[from].next = to;
  blocks_[from].jump = op;
  if (op == Op::kLoop) weight += 5;
}

void Residual::Branch(BlockId from, const Instruction& test, BlockId taken, BlockId otherwise) {
  blocks_[from].test.emplace(test).e = taken;
  blocks_[from].next = otherwise;
  ++weight;
}

BlockId Residual::SkipEmpty(BlockId block) const {
  while (blocks_[block].code.empty() && !blocks_[block].test && blocks_[block].jump == Op::kJump) {
    block = *blocks_[block].next;
  }
  return block;
}

std::vector<BlockId> Residual::Order() {
  std::vector<BlockId> order;
  std::vector<bool> is_seen(blocks_.size());
  std::vector<std::pair<BlockId, bool>> stack = {{0, false}};  // With whether it is finished.
  while (!stack.empty()) {
    const auto [id, is_finished] = stack.back();
    stack.pop_back();
    if (is_finished) order.push_back(id);
    if (is_seen[id]) continue;
    is_seen[id] = true;
    stack.emplace_back(id, true);
    Block& block = blocks_[id];
    if (block.next) stack.emplace_back(*(block.next = SkipEmpty(*block.next)), false);
    if (block.test) stack.emplace_back(block.test->e = SkipEmpty(block.test->e), false);
  }
  std::ranges::reverse(order);
  return order;
}

Function Residual::Finish() && {
  const std::vector<BlockId> order = Order();
  std::vector<uint32_t> starts(blocks_.size());
  const auto append = [&](const Instruction& in, const Place& where) {
    function_.code.push_back(in);
    function_.places.push_back(where);
  };
  for (size_t i = 0; i < order.size(); ++i) {
    Block& block = blocks_[order[i]];
    const auto follows = [&](BlockId id) { return i + 1 < order.size() && order[i + 1] == id; };
    starts[order[i]] = static_cast<uint32_t>(function_.code.size());
    for (const auto& [in, where] : block.code) append(in, where);
    if (block.test && follows(block.test->e) && Opposite(*block.test)) {
      block.test = Opposite(*block.test);
      std::swap(block.test->e, *block.next);
    }
    if (block.test) append(*block.test, place);
    if (block.next && !follows(*block.next)) append({.op = block.jump, .e = *block.next}, place);
  }
  for (Instruction& in : function_.code) {
    if (HasTarget(in.op)) in.e = starts[in.e];
  }
  return std::move(function_);
}

}  // namespace zermelo::rules::optimize
