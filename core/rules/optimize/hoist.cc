#include "core/rules/optimize/hoist.h"

#include <algorithm>
#include <array>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "core/rules/ir/operands.h"
#include "core/rules/optimize/dead_code.h"
#include "core/rules/optimize/effects.h"
#include "core/rules/optimize/liveness.h"

namespace zermelo::rules {
namespace {

constexpr size_t kMostSearchedSize = 2000;  // Of a function.
constexpr uint32_t kMostHoistedSize = 200;
constexpr size_t kMostHoisted = 16;
constexpr int64_t kMostHoistedTurns = 4000;
constexpr int64_t kMostHoistedItemsRead = 1'000'000;

// Instructions that are entered at the first, left after the last, and set just one register that
// is read later.
struct Stretch {
  uint32_t begin = 0, end = 0;
  Register result = 0;
};

bool IsSequenceForm(uint32_t form) {
  return form == ObjectForm(Object::Kind::kList) || form == ObjectForm(Object::Kind::kTuple);
}

// Whether its work can be limited, and it changes nothing but the lists that it is given.
bool MayBeHoisted(const Instruction& in) {
  using enum Routine;
  if (in.op == Op::kNewObject) return IsSequenceForm(in.b);
  if (in.op == Op::kClosure) return false;
  if (in.op != Op::kRoutine)
    return HasTarget(in.op) || in.op == Op::kFail || in.op == Op::kFailIfSame ||
           EffectOf(in) != Effect::kAnything;
  const Routine routine = in.routine;
  if (routine == kPowerMod || routine == kComb || routine == kFactorial) return false;
  return routine == kAppend || routine == kExtend || routine == kSetItem || routine == kSort ||
         routine == kSortBy || EffectOf(in) != Effect::kAnything;
}

bool IsCostly(const Instruction& in) {
  using enum Routine;
  constexpr std::array kCostly = {kCopy, kConcat, kRepeat, kSlice, kSort, kToSet, kRangeToList};
  return in.op == Op::kLoop ||
         (in.op == Op::kRoutine && std::ranges::count(kCostly, in.routine) > 0);
}

// Whether the code outside the stretch neither changes its result, or anything in that, nor lets
// other code have it.
bool IsOnlyRead(const Function& function, const Stretch& stretch) {
  const auto is_plain = [&](Register reg) {
    const Kind kind = function.kinds[reg];
    return kind >= Kind::kBool && kind <= Kind::kRange;
  };
  std::set<Register> holders;
  if (!is_plain(stretch.result)) holders.insert(stretch.result);
  for (size_t known = 0; std::exchange(known, holders.size()) != holders.size();) {
    for (uint32_t at = 0; at < function.code.size(); ++at) {
      const Instruction& in = function.code[at];
      const auto holds = [&](Register reg) { return holders.contains(reg); };
      if ((at >= stretch.begin && at < stretch.end) || in.op == Op::kMove ||
          std::ranges::none_of(InputsOf(function, in), holds)) {
        continue;
      }
      if (!HasTarget(in.op) && (HasList(in.op) || EffectOf(in) == Effect::kAnything)) return false;
      if (HasResult(in.op) && !is_plain(in.a)) holders.insert(in.a);
    }
  }
  return true;
}

class StretchFinder {
 public:
  explicit StretchFinder(const Function& function)
      : function_(function),
        liveness_(function),
        is_written_(WrittenRegisters(function)),
        first_(function.frame.size(), UINT32_MAX),
        last_(function.frame.size()) {
    for (uint32_t at = 0; at < function.code.size(); ++at) {
      for (const Register reg : RegistersOf(function.code[at])) {
        first_[reg] = std::min(first_[reg], at);
        last_[reg] = at;
      }
    }
  }

  // The longest that starts here. A stretch takes the same course whenever it runs, so a register
  // that only it names carries nothing from one run to the next.
  std::optional<Stretch> From(uint32_t begin) const {
    std::optional<Stretch> longest;
    std::set<Register> written;
    uint32_t farthest = 0;  // It cannot end before this.
    bool reads_global = false;
    bool is_costly = false;
    for (uint32_t end = begin + 1; end <= begin + kMostHoistedSize; ++end) {
      const Instruction& in = function_.code[end - 1];
      if (!MayBeHoisted(in) || (HasTarget(in.op) && in.e < begin)) break;
      for (const Register reg : RegistersOf(in)) {
        if (reg < function_.arguments) return longest;
        if (!is_written_[reg] || !liveness_.IsLiveBefore(begin, reg)) continue;
        if (first_[reg] < begin) return longest;
        farthest = std::max(farthest, last_[reg] + 1);
      }
      if (HasResult(in.op)) written.insert(in.a);
      if (HasTarget(in.op)) farthest = std::max(farthest, in.e);
      reads_global |= in.op == Op::kGlobal;
      is_costly |= IsCostly(in);
      if (!reads_global || !is_costly || farthest > end) continue;
      const auto is_live = [&](Register reg) {
        return liveness_.IsLiveBefore(end, reg) && (first_[reg] < begin || last_[reg] >= end);
      };
      if (std::ranges::count_if(written, is_live) != 1) continue;
      const Stretch stretch = {begin, end, *std::ranges::find_if(written, is_live)};
      if (!IsEnteredInside(stretch)) longest = stretch;
    }
    return longest;
  }

 private:
  std::vector<Register> RegistersOf(const Instruction& in) const {
    std::vector<Register> registers = InputsOf(function_, in);
    if (HasResult(in.op)) registers.push_back(in.a);
    return registers;
  }

  bool IsEnteredInside(const Stretch& stretch) const {
    for (uint32_t at = 0; at < function_.code.size(); ++at) {
      const Instruction& in = function_.code[at];
      const bool is_outside = at < stretch.begin || at >= stretch.end;
      if (is_outside && HasTarget(in.op) && in.e > stretch.begin && in.e < stretch.end) return true;
    }
    return false;
  }

  const Function& function_;
  Liveness liveness_;
  std::vector<bool> is_written_;
  std::vector<uint32_t> first_, last_;  // Of the instructions that name each register.
};

// Whether it may read all of a long operand without making anything as long. What is made is
// limited by the heap.
bool MayReadWholeOperands(const Function& function, const Instruction& in) {
  using enum Routine;
  if (in.op >= Op::kJumpIfLess && in.op <= Op::kJumpIfUnequal)
    return function.kinds[in.b] != Kind::kInt && function.kinds[in.c] != Kind::kInt;
  if (in.op != Op::kRoutine) return in.op == Op::kDivide || in.op == Op::kModulo;
  constexpr std::array kReadLittle = {kAppend,  kExtend,      kSetItem,   kSlice,   kUnpack,
                                      kSetSize, kSetContains, kCharacter, kOnlyCode};
  return std::ranges::count(kReadLittle, in.routine) == 0;
}

// Makes the function bail out before it reads too many items.
void LimitItemsRead(Function& function) {
  const Register left = function.AddRegister(Kind::kInt, Small(kMostHoistedItemsRead));
  const Register unset = function.AddRegister(Kind::kMixed);
  for (uint32_t at = 0, end = static_cast<uint32_t>(function.code.size()); at < end; ++at) {
    const Instruction in = function.code[at];
    if (!MayReadWholeOperands(function, in)) continue;
    function.code[at] = {.op = Op::kJump, .e = static_cast<uint32_t>(function.code.size())};
    function.code.push_back({Op::kRoutine, Routine::kSpendWork, 0, left, left, in.b, in.c, unset});
    function.code.push_back(in);
    function.code.push_back({.op = Op::kJump, .e = at + 1});
  }
}

// The stretch, as a function that returns None after too many turns of its loops.
Function Extracted(const Function& source, const Stretch& stretch) {
  Function made = source;
  made.parameters.reset();
  made.is_coroutine = false;
  made.arguments = 0;
  made.code.assign(source.code.begin() + stretch.begin, source.code.begin() + stretch.end);
  made.code.push_back({.op = Op::kReturn, .b = stretch.result});
  const auto give_up = static_cast<uint32_t>(made.code.size());
  made.code.push_back({.op = Op::kReturn, .b = made.AddRegister(Kind::kMixed, kNone)});
  const Register turns = made.AddRegister(Kind::kInt, Small(kMostHoistedTurns));
  const Register one = made.AddRegister(Kind::kInt, Small(1));
  for (uint32_t at = 0; at < give_up; ++at) {
    if (!HasTarget(made.code[at].op)) continue;
    made.code[at].e -= stretch.begin;
    const Instruction jump = made.code[at];
    if (jump.op != Op::kLoop) continue;
    made.code[at] = {.op = Op::kJump, .e = static_cast<uint32_t>(made.code.size())};
    made.code.push_back({.op = Op::kSubtract, .a = turns, .b = turns, .c = one});
    made.code.push_back({.op = Op::kJumpIfFalse, .b = turns, .e = give_up});
    made.code.push_back(jump);
  }
  LimitItemsRead(made);
  made.places.assign(made.code.size(), source.places[stretch.begin]);
  RemoveUnusedRegisters(made);
  return made;
}

// Puts code before the stretch that skips it if the global in `slot` is not None.
void Bypass(Function& function, const Stretch& stretch, uint32_t slot) {
  constexpr uint32_t kAdded = 4;
  for (uint32_t at = 0; at < function.code.size(); ++at) {
    Instruction& in = function.code[at];
    const bool is_inside = at >= stretch.begin && at < stretch.end;
    if (HasTarget(in.op) && (is_inside || in.e > stretch.begin)) in.e += kAdded;
  }
  const Register none = function.AddRegister(Kind::kMixed, kNone);
  const Register found = function.AddRegister(Kind::kMixed);
  const std::array<Instruction, kAdded> added = {
      {{.op = Op::kGlobal, .a = found, .b = slot, .c = none},
       {.op = Op::kJumpIfEqual, .b = found, .c = none, .e = stretch.begin + kAdded},
       {.op = Op::kCopy, .a = stretch.result, .b = found},
       {.op = Op::kJump, .e = stretch.end + kAdded}}};
  function.code.insert(function.code.begin() + stretch.begin, added.begin(), added.end());
  const Place place = function.places[stretch.begin];
  function.places.insert(function.places.begin() + stretch.begin, kAdded, place);
}

std::vector<Stretch> FindStretches(const Function& function) {
  std::vector<Stretch> stretches;
  if (function.code.size() > kMostSearchedSize || !function.handlers.empty() ||
      std::ranges::count(function.code, Op::kGlobal, &Instruction::op) == 0) {
    return stretches;
  }
  const StretchFinder finder(function);
  for (uint32_t at = 0; at < function.code.size(); ++at) {
    const std::optional<Stretch> stretch = finder.From(at);
    if (!stretch) continue;
    if (IsOnlyRead(function, *stretch)) stretches.push_back(*stretch);
    at = stretch->end - 1;
  }
  return stretches;
}

}  // namespace

void Hoist(Program& game) {
  for (size_t index = 0, count = game.functions.size(); index < count; ++index) {
    if (index == game.top_level || index == game.show) continue;
    Function& function = game.functions[index];
    for (std::vector<Stretch> stretches = FindStretches(function);
         !stretches.empty() && game.hoisted.size() < kMostHoisted; stretches.pop_back()) {
      const Program::Hoisted hoisted = {static_cast<uint32_t>(game.functions.size()),
                                        static_cast<uint32_t>(game.globals++)};
      game.hoisted.push_back(hoisted);
      game.functions.emplace_back(Extracted(function, stretches.back())).index = hoisted.function;
      Bypass(function, stretches.back(), hoisted.slot);
    }
  }
}

}  // namespace zermelo::rules
