// An online partial evaluator. It runs a function on what is known, and writes out what is not.
//
// A Path is a way through the function so far: it maps each register of the source to one of the
// residual code, which may be a constant. So copies cost nothing, and a test of constants is no
// test. The paths are advanced in the order of the code, and those that meet at an instruction are
// merged, with a new register for each value in which they differ.
//
// A loop is first tried unrolled. That lasts while constants decide whether each turn is made, and
// the code is small beside the work that it saves. Otherwise the attempt is thrown away, and the
// loop is written once. Small functions are inlined.
//
// The members of a new tuple or State are remembered, so reading them needs no object, and one that
// nothing else reads is dead code. A new list is not even made until something needs the object. If
// some of its items depend on tests, a loop over it makes those tests instead.

#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "core/base/budget.h"
#include "core/rules/ir/operands.h"
#include "core/rules/optimize/liveness.h"
#include "core/rules/optimize/residual.h"
#include "core/rules/optimize/specialize.h"
#include "core/rules/runtime/hot/runtime.h"

namespace zermelo::rules::optimize {

using Registers = std::vector<Register>;

// A new list that no code has been given which could change it.
struct KnownList {
  bool operator==(const KnownList&) const = default;

  Registers items;  // Or if it `is_put`, the field, the index and the item.
  bool is_put = false;
  bool is_made = false;  // Whether its register holds it yet.
  // For the items that only some runs have, by their places: a bool that says whether this one has.
  std::map<size_t, Register> guards;
};

struct Path {
  BlockId block = 0;  // It has no end yet.
  Registers values;
  std::map<Register, KnownList> lists;
  uint32_t computed = 0;  // The last of the Computed that every run along it has passed.
};

class Evaluator {
 public:
  Evaluator(const Function& function, const Assumptions& assumptions);

  // Gives nothing if that would be too large or take too long.
  std::optional<Function> Run() &&;

 private:
  struct TooLarge {};
  // Past half of these, nothing more is unrolled.
  static constexpr size_t kMostSteps = 400'000;

  // What is found once for a function.
  struct Source {
    explicit Source(const Function& of);

    const Function& function;
    std::vector<Kind> kinds;
    Liveness liveness;
    // Of each loop's first instruction, the index after its last, and otherwise 0. Loops nest.
    std::vector<uint32_t> loop_end;
  };

  // One turn of a loop that is being unrolled.
  struct Turn {
    uint32_t head = 0, end = 0;
    std::optional<bool> is_certain;  // Whether constants decided the first test that could end it.
  };

  // One call that is being evaluated.
  struct Frame {
    void NoteTest(uint32_t at, bool is_decided) const;

    const Source& source;
    const Frame* caller = nullptr;
    bool is_in_try = false;
    Register first_own = 0;  // Of the residual registers. Its callers may hold earlier ones.
    // The paths that have come to each instruction. After those come the ones that have returned.
    std::vector<std::vector<Path>> waiting;
    Turn* turn = nullptr;
  };

  struct Checkpoint {
    BlockId blocks;
    size_t weight, saved;
  };

  struct Computed {
    Op op;
    Register b, c, result;
    uint32_t previous;
  };

  struct Record {
    uint32_t form;
    Registers members;
  };

  // evaluator.cc: the flow of control.
  const Source& SourceOf(const Function& function);
  std::vector<Path> Call(Frame frame, Path path, const Registers& arguments);
  bool Inline(Frame& frame, const Instruction& in, const Function& callee, Path& path, uint32_t at);
  void Advance(Frame& frame, uint32_t begin, uint32_t end);
  void AdvanceOne(Frame& frame, uint32_t at);
  void Step(Frame& frame, uint32_t at, Path path);
  void Branch(Frame& frame, uint32_t at, Path path);
  bool SkipAbsentItem(Frame& frame, uint32_t at, Path& path);
  void Goto(Frame& frame, uint32_t at, Path path);
  void Loop(Frame& frame, uint32_t head);
  bool Unroll(Frame& frame, uint32_t head, Path path);
  Registers Roll(Frame& frame, uint32_t head, Path path);
  void Undo(Frame& frame, const Checkpoint& checkpoint);

  // merging.cc
  Path MergeAt(Frame& frame, uint32_t at);
  static void ForgetDeadLists(const Frame& frame, uint32_t at, Path& path);
  using Copies = std::vector<std::pair<Register, Register>>;  // To the first, from the second.
  Register Join(std::span<Path> paths, const Registers& values, Kind kind,
                std::span<Copies> copies);
  void PadLists(std::span<Path> paths, Register reg, std::span<Copies> copies);
  void JoinLists(std::span<Path> paths, std::span<Copies> copies);
  void EmitCopies(BlockId block, Copies copies);
  bool IsUndefined(Register value, Kind kind) const;

  // folding.cc: single instructions, whose inputs are already registers of the residual code.
  Register Evaluate(Path& path, const Instruction& in, const Registers& list, Kind kind);
  Register Emit(Path& path, Instruction in, const Registers& list, Kind kind);
  std::optional<Register> Fold(Path& path, const Instruction& in, Kind kind);
  std::optional<Register> FoldGlobal(Path& path, const Instruction& in, Kind kind);
  std::optional<Register> FoldArithmetic(const Instruction& in);
  std::optional<Register> FoldRoutine(Path& path, const Instruction& in, Kind kind);
  std::optional<Register> RunRoutine(const Instruction& in, Kind kind);
  std::optional<bool> Decide(const Path& path, const Instruction& test);
  std::optional<bool> AreEqual(Register a, Register b);
  bool IsFreeToConvert(Register value, Kind kind) const;
  Register Convert(Path& path, Register value, Kind kind);
  Register Compute(Path& path, Op op, Register b, Register c);
  Register Call(Path& path, Routine routine, Kind kind, Registers arguments);
  Register Choose(Path& path, const Instruction& test, Register if_so, Register if_not);

  // sequences.cc
  Register NewObject(Path& path, uint32_t form, const Registers& items, Kind kind);
  void Make(Path& path, Register list, bool may_grow = false);
  void Escape(Path& path, Register list, bool may_grow = false);
  bool IsListField(Register reg) const;
  std::optional<size_t> LengthOf(const Path& path, Register sequence) const;
  std::optional<Object::Kind> SequenceKind(const Path& path, Register sequence) const;
  std::optional<Registers> KnownItems(Path& path, Register sequence);
  Register Item(Path& path, Register sequence, Register index);
  std::optional<Register> ItemOf(Path& path, Register sequence, Register index);
  Register ItemOfPut(Path& path, Registers put, Register index);
  std::optional<bool> DecideNext(Path& path, const Instruction& in, bool is_item_there);
  std::optional<Register> FoldListChange(Path& path, const Instruction& in);
  std::optional<Register> FoldNewSequence(Path& path, const Instruction& in);
  std::optional<Register> FoldSearch(Path& path, const Instruction& in);
  std::optional<Register> FoldUntyped(Path& path, const Instruction& in);
  std::optional<Register> FoldCharacter(Path& path, Instruction in, Kind kind);
  std::optional<Register> FoldRange(Path& path, const Instruction& in);

  void CompareByItems(Path& path, Instruction& test);
  bool Sort(Path& path, Registers& items);

  const Assumptions& assumptions_;
  std::map<const Function*, Source> sources_;
  const Source& root_;
  Residual out_;
  Budget budget_;
  Runtime runtime_;  // For folding. What it makes is never kept.
  std::vector<Computed> computed_;
  std::map<Register, Record> records_;  // Objects that never change.
  std::map<Register, Register> codes_;  // Of the strings that have one character.
  std::set<Register> present_;          // Untyped values that are not None.
  size_t steps_ = 0;
  size_t loop_depth_ = 0;

  size_t saved_ = 0;  // Roughly, the instructions that have been folded away.
};

}  // namespace zermelo::rules::optimize
