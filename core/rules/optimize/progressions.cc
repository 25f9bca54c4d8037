#include "core/rules/optimize/progressions.h"

#include <algorithm>
#include <array>
#include <map>
#include <span>
#include <vector>

#include "core/rules/ir/dump.h"
#include "core/rules/ir/operands.h"
#include "core/rules/ir/print.h"
#include "core/rules/optimize/affine_path.h"
#include "core/rules/optimize/insertion.h"
#include "core/rules/optimize/liveness.h"

namespace zermelo::rules {
namespace {

// With fewer, the loop is quicker.
constexpr int64_t kLeastTerms = 4;
constexpr int64_t kMostTerms = int64_t{1} << 42;
constexpr uint32_t kReturnPlace = 1;

// Writes the code that goes before one loop. Its jumps count from its own start, until it is
// placed.
class ProgressionWriter {
 public:
  ProgressionWriter(Function& function, const AffinePath& path)
      : function_(function), path_(path), zero_(Constant(0)), one_(Constant(1)) {}

  // `is_live` says which registers the loop may read before it sets them.
  std::vector<Instruction> Write(const std::vector<bool>& is_live) && {
    if (path_.has_inner_tests) WriteReturn();
    for (const AffinePath::Counter& counter : path_.counters)
      slopes_[counter.reg] = Let(counter.op, zero_, counter.amount);
    last_turn_ = Let(Op::kCopy, Constant(kMostTerms));
    std::array<Turn, 3> turns;
    WriteTurn(turns[0], /*counts=*/true);
    LeaveIf({.op = Op::kJumpIfLess, .b = last_turn_, .c = Constant(kLeastTerms - 1)});
    for (const AffinePath::Counter& counter : path_.counters) {
      turns[1].names[counter.reg] = turns[0].names.at(counter.reg);
      turns[2].names[counter.reg] =
          Let(counter.op, counter.reg, Let(Op::kMultiply, counter.amount, last_turn_));
    }
    WriteTurn(turns[1], /*counts=*/false);
    WriteTurn(turns[2], /*counts=*/false);
    const Register count = Let(Op::kAdd, last_turn_, one_);
    for (size_t i = 0; i + 1 < turns[0].moves.size(); ++i) {
      code_.push_back({.op = Op::kProgression, .b = count});
      for (const Turn& turn : turns)
        code_.insert(code_.end(), turn.moves[i].begin(), turn.moves[i].end());
    }
    for (const auto& [reg, name] : turns[2].names) {
      if (is_live[reg]) code_.push_back({.op = Op::kCopy, .a = reg, .b = name});
    }
    for (const size_t at : exits_) code_[at].e = static_cast<uint32_t>(code_.size());
    return std::move(code_);
  }

 private:
  // One turn of the loop, in registers of its own.
  struct Turn {
    Register NameOf(Register reg) const { return names.contains(reg) ? names.at(reg) : reg; }

    std::map<Register, Register> names;
    std::vector<std::vector<Instruction>> moves = {{}};  // Each with its parts. The last is open.
  };

  Register Constant(int64_t value) { return function_.AddRegister(Kind::kInt, Small(value)); }

  Register Let(Op op, Register b, Register c = 0) {
    code_.push_back({.op = op, .a = function_.AddRegister(Kind::kInt), .b = b, .c = c});
    return code_.back().a;
  }

  // The loop comes back to kReturnPlace after each turn, as the first few may be off the path.
  void WriteReturn() {
    constexpr int64_t kMostAttempts = 6;
    const Register attempts = Let(Op::kCopy, Constant(kMostAttempts));
    LeaveIf({.op = Op::kJumpIfAtMost, .b = attempts, .c = zero_});
    code_.push_back({.op = Op::kSubtract, .a = attempts, .b = attempts, .c = one_, .d = kExact});
  }

  void LeaveIf(const Instruction& jump) {
    exits_.push_back(code_.size());
    code_.push_back(jump);
  }

  // Writes `body`, which is skipped if `test` jumps.
  template <typename Body>
  void Unless(const Instruction& test, Body body) {
    const size_t at = code_.size();
    code_.push_back(test);
    body();
    code_[at].e = static_cast<uint32_t>(code_.size());
  }

  Register SlopeOf(Register reg) const { return slopes_.contains(reg) ? slopes_.at(reg) : zero_; }

  Instruction Renamed(Instruction in, const Turn& turn) {
    for (const auto field : InputFields(in.op)) in.*field = turn.NameOf(in.*field);
    if (!HasList(in.op)) return in;
    const std::vector<Register> inputs = InputsOf(function_, in);
    in.c = static_cast<uint32_t>(function_.lists.size());
    for (const Register input : inputs) function_.lists.push_back(turn.NameOf(input));
    return in;
  }

  // Only the turn that `counts` makes the tests.
  void WriteTurn(Turn& turn, bool counts) {
    for (const AffinePath::Step& step : path_.steps) {
      const Instruction original = function_.code[step.at];
      Instruction in = Renamed(original, turn);
      if (!step.choices.empty()) {
        WriteChoices(in, step, turn, counts);
      } else if (HasTarget(in.op)) {
        if (counts) WriteTest(in, step);
      } else if (in.op == Op::kPart || in.op == Op::kMove) {
        turn.moves.back().push_back(in);
        if (in.op == Op::kMove) turn.moves.emplace_back();
      } else {
        if (HasResult(in.op)) in.a = turn.names[in.a] = function_.AddRegister(KindOf(in.a));
        code_.push_back(in);
        if (counts && step.change == AffinePath::Change::kInt) slopes_[in.a] = WriteSlope(in);
      }
    }
  }

  Kind KindOf(Register reg) const { return function_.kinds[reg]; }

  Register WriteSlope(const Instruction& in) {
    if (in.op == Op::kAdd || in.op == Op::kSubtract)
      return Let(in.op, SlopeOf(in.b), SlopeOf(in.c));
    if (in.op != Op::kMultiply) return SlopeOf(in.b);
    return slopes_.contains(in.b) ? Let(in.op, SlopeOf(in.b), in.c)
                                  : Let(in.op, in.b, SlopeOf(in.c));
  }

  void WriteChoices(const Instruction& test, const AffinePath::Step& step, Turn& turn,
                    bool counts) {
    const Turn before = turn;
    for (const AffinePath::Choice& choice : step.choices) {
      const Register name = turn.names[choice.reg] = function_.AddRegister(Kind::kInt);
      if (counts) slopes_[name] = function_.AddRegister(Kind::kInt);
    }
    const auto write_way = [&](bool jumps) {
      for (const AffinePath::Choice& choice : step.choices) {
        const Register name = turn.names.at(choice.reg);
        const Register value = before.NameOf(jumps ? choice.if_jumps : choice.if_not);
        code_.push_back({.op = Op::kCopy, .a = name, .b = value});
        if (counts) code_.push_back({.op = Op::kCopy, .a = slopes_.at(name), .b = SlopeOf(value)});
      }
      if (counts && step.change != AffinePath::Change::kNone) CountTurns(test, jumps);
    };
    Unless(test, [&] {
      write_way(false);
      code_.push_back({.op = Op::kJump});
    });
    const size_t past = code_.size() - 1;
    write_way(true);
    code_[past].e = static_cast<uint32_t>(code_.size());
  }

  // Leaves unless the first turn keeps to the path.
  void WriteTest(const Instruction& test, const AffinePath::Step& step) {
    if (step.jumps) {
      Unless(test, [&] { LeaveIf({.op = Op::kJump}); });
    } else {
      LeaveIf(test);
    }
    if (step.change != AffinePath::Change::kNone) CountTurns(test, step.jumps);
  }

  // Lowers last_turn_ to the last in which the test goes as it does in the first.
  void CountTurns(const Instruction& test, bool jumps) {
    const bool has_two_sides = test.op != Op::kJumpIfTrue && test.op != Op::kJumpIfFalse;
    const Register other = has_two_sides ? test.c : zero_;
    const Register gap = Let(Op::kSubtract, test.b, other);
    const Register slope = Let(Op::kSubtract, SlopeOf(test.b), SlopeOf(other));
    const auto mirror = [&] {
      for (const Register reg : {gap, slope})
        code_.push_back({.op = Op::kSubtract, .a = reg, .b = zero_, .c = reg});
    };
    bool is_strict = true;
    if (test.op == Op::kJumpIfLess || test.op == Op::kJumpIfAtMost) {
      if (jumps) mirror();
      is_strict = jumps == (test.op == Op::kJumpIfLess);
    } else if (jumps == (test.op == Op::kJumpIfEqual || test.op == Op::kJumpIfFalse)) {
      LeaveIf({.op = Op::kJumpIfUnequal, .b = slope, .c = zero_});
      return;
    } else {
      Unless({.op = Op::kJumpIfLess, .b = zero_, .c = gap}, mirror);
    }
    KeepFromZero(is_strict ? Let(Op::kSubtract, gap, one_) : gap, slope);
  }

  // Lowers last_turn_ to the last in which `gap`, which is not negative, is still not.
  void KeepFromZero(Register gap, Register slope) {
    Unless({.op = Op::kJumpIfAtMost, .b = zero_, .c = slope}, [&] {
      const Register turns = Let(Op::kDivide, gap, Let(Op::kSubtract, zero_, slope));
      code_.back().d = kExact;
      Unless({.op = Op::kJumpIfAtMost, .b = last_turn_, .c = turns},
             [&] { code_.push_back({.op = Op::kCopy, .a = last_turn_, .b = turns}); });
    });
  }

  Function& function_;
  const AffinePath& path_;
  const Register zero_;
  const Register one_;
  Register last_turn_ = 0;               // Counting from 0.
  std::map<Register, Register> slopes_;  // Of the ints that vary, by their names in the first turn.
  std::vector<Instruction> code_;
  std::vector<size_t> exits_;  // The jumps to the loop.
};

}  // namespace

// Loops are taken from the last, so that what is put before one moves none that is still to come.
Progressions GroupProgressions(Function& function) {
  constexpr int kMostGroupedLoops = 24;
  if (!IsSmallEnoughToAnalyse(function)) return Progressions::kNone;
  function.kinds = HeldKinds(function);
  const Liveness liveness(function);
  std::vector<bool> is_live(function.frame.size());
  int grouped = 0;
  Progressions found = Progressions::kNone;
  for (auto end = static_cast<uint32_t>(function.code.size());
       grouped < kMostGroupedLoops && end-- > 0;) {
    const uint32_t top = function.code[end].e;
    if (!HasTarget(function.code[end].op) || top > end) continue;
    const std::optional<AffinePath> path = FindAffinePath(function, top, end);
    if (!path) continue;
    for (Register reg = 0; reg < is_live.size(); ++reg)
      is_live[reg] = liveness.IsLiveBefore(top, reg);
    const std::vector<Instruction> added = ProgressionWriter(function, *path).Write(is_live);
    const auto new_top = static_cast<uint32_t>(top + added.size());
    InsertBefore(function, top, top, end, added);
    for (Instruction& in : std::span(function.code).subspan(new_top, end - top + 1)) {
      if (path->has_inner_tests && HasTarget(in.op) && in.e == new_top) in.e = top + kReturnPlace;
    }
    ++grouped;
    const bool is_broken = std::ranges::any_of(path->steps, [](const AffinePath::Step& step) {
      return !step.choices.empty() && step.change != AffinePath::Change::kNone;
    });
    found = std::max(found, is_broken ? Progressions::kBroken : Progressions::kWhole);
    end = top;
  }
  if (grouped > 0) DumpIr("progressions.ir", [&] { return Print(function); });
  return found;
}

}  // namespace zermelo::rules
