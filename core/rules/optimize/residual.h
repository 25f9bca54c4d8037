#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "core/rules/ir/program.h"

namespace zermelo::rules::optimize {

using BlockId = uint32_t;

// The code that partial evaluation leaves to run, as basic blocks that may be filled in any order.
class Residual {
 public:
  // It starts with block 0, and has a register for each argument.
  Residual(const Function& source, std::span<const Kind> kinds);

  Register NewRegister(Kind kind);
  // An int or a bool has its own kind, whichever is asked for.
  Register Constant(Word word, Kind kind = Kind::kMixed);
  Register Int(int64_t number) { return Constant(Small(number)); }
  Register register_count() const { return static_cast<Register>(is_constant_.size()); }
  Kind KindOf(Register reg) const { return function_.kinds[reg]; }
  std::optional<Word> ConstantIn(Register reg) const;
  // If it is a constant and an immediate.
  std::optional<int64_t> IntIn(Register reg) const;

  BlockId NewBlock();
  BlockId block_count() const { return static_cast<BlockId>(blocks_.size()); }
  void RemoveBlocksFrom(BlockId first) { blocks_.resize(first); }

  // `list` is for an instruction that has one.
  void Emit(BlockId block, Instruction in, std::span<const Register> list = {});
  // Each says how a block ends, in place of what was said before. `op` is kJump or kLoop.
  void Jump(BlockId from, BlockId to, Op op = Op::kJump);
  void Branch(BlockId from, const Instruction& test, BlockId taken, BlockId otherwise);

  // Lays the blocks out in reverse postorder. REQUIRES: each that can be reached has an end.
  Function Finish() &&;

  // Given to each instruction that is emitted.
  Place place;
  bool is_in_try = false;
  // Of all that has been emitted: roughly what it costs to compile, in simple instructions.
  size_t weight = 0;

 private:
  struct Block {
    std::vector<std::pair<Instruction, Place>> code;
    std::optional<Instruction> test;  // Its `e` is a block.
    std::optional<BlockId> next;
    Op jump = Op::kJump;
  };

  BlockId SkipEmpty(BlockId block) const;
  std::vector<BlockId> Order();

  Function function_;
  std::vector<bool> is_constant_;
  std::map<std::pair<Word, Kind>, Register> constants_;
  std::vector<Block> blocks_;
};

}  // namespace zermelo::rules::optimize
