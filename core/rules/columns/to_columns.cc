// Symbolic execution, with if-conversion. A path is a set of lanes, given by the outcomes of the
// branches that they have taken, with a Symbol in each register. The path that waits at the
// earliest instruction goes next, so paths meet again where branches join, and there each register
// becomes a select. Loops are unrolled and calls are inlined, up to a limit. A path that reaches
// the limit, a failure or an operation that columns lack is refused, and the others go on.

#include "core/rules/columns/to_columns.h"

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "core/rules/columns/symbols.h"
#include "core/rules/ir/operands.h"

namespace zermelo::rules {
namespace {

class ColumnWriter {
 public:
  struct Condition {
    Column column = 0;
    bool holds = true;

    bool operator==(const Condition&) const = default;
  };

  struct Path {
    std::vector<Condition> conditions;
    std::vector<Symbol> registers;
  };

  ColumnWriter(std::span<const Word> globals,
               absl::FunctionRef<std::optional<Term>(size_t, Column)> inputs,
               ColumnProgram& columns)
      : globals_(globals), inputs_(inputs), columns_(columns), symbols_(columns) {}

  // The registers of `path` are the arguments. Gives the lanes that return, with the result as
  // their only register.
  std::optional<Path> Call(const Function& function, Path path) {
    for (size_t i = path.registers.size(); i < function.frame.size(); ++i) {
      path.registers.push_back(symbols_.Constant(function.frame[i]));
    }
    Waiting waiting;
    waiting[0].push_back(std::move(path));
    while (!waiting.empty()) {
      auto next = waiting.extract(waiting.begin());
      Path joined = Join(std::move(next.mapped()));
      if (next.key() == function.code.size()) return joined;
      if (!Step(function, next.key(), joined, waiting)) columns_.Refuse(Guard(joined.conditions));
    }
    return std::nullopt;
  }

  Column Guard(std::span<const Condition> conditions) {
    Column all = ColumnProgram::kOne;
    for (const auto& [column, holds] : conditions) {
      all = holds ? columns_.Both(all, column) : columns_.Select(column, ColumnProgram::kZero, all);
    }
    return all;
  }

 private:
  using Waiting = std::map<size_t, std::vector<Path>>;  // By instruction. The end is for returns.

  static constexpr size_t kMostSteps = 300;
  static constexpr int kMostInstructions = 2000;
  static constexpr int kMostCalls = 32;

  // Runs one instruction, and moves the path on. Returns false, leaving it, if it is to be refused.
  bool Step(const Function& function, size_t at, Path& path, Waiting& waiting) {
    if (++instructions_ > kMostInstructions || columns_.steps().size() > kMostSteps) return false;
    const Instruction& in = function.code[at];
    size_t next = at + 1;
    if (in.op == Op::kReturn) {
      path.registers = {Symbol(path.registers[in.b])};
      next = function.code.size();
    } else if (HasTarget(in.op)) {
      const std::optional<Condition> jumps = Jumps(in, path.registers);
      if (!jumps) return false;
      if (const auto known = columns_.ConstantIn(jumps->column)) {
        if ((*known != 0) == jumps->holds) next = in.e;
      } else {
        waiting[in.e].emplace_back(path).conditions.push_back(*jumps);
        path.conditions.push_back({jumps->column, !jumps->holds});
      }
    } else if (in.op == Op::kCall) {
      if (++calls_ > kMostCalls) return false;
      std::optional<Path> returned =
          Call(function.program->functions[in.b], {path.conditions, Operands(function, in, path)});
      if (!returned) return true;
      path.conditions = std::move(returned->conditions);
      path.registers[in.a] = returned->registers[0];
    } else if (HasResult(in.op)) {
      path.registers[in.a] = Result(function, in, path);
      if (!path.registers[in.a].is_known()) return false;
    } else if (!Passes(in, path)) {
      return false;
    }
    waiting[next].push_back(std::move(path));
    return true;
  }

  std::optional<Condition> Jumps(const Instruction& in, std::vector<Symbol>& r) {
    const auto when = [](const Symbol& test, bool holds) {
      return test.is_number() ? std::optional(Condition{test.term.column, holds}) : std::nullopt;
    };
    switch (in.op) {
      case Op::kJump:
      case Op::kLoop:
        return Condition{ColumnProgram::kOne};
      case Op::kJumpIfLess:
        return when(symbols_.Apply(ColumnOp::kLess, r[in.b], r[in.c], ColumnProgram::kOne), true);
      case Op::kJumpIfAtMost:
        return when(symbols_.Apply(ColumnOp::kLess, r[in.c], r[in.b], ColumnProgram::kOne), false);
      case Op::kJumpIfEqual:
      case Op::kJumpIfUnequal:
        return when(symbols_.Equal(r[in.b], r[in.c]), in.op == Op::kJumpIfEqual);
      case Op::kJumpIfTrue:
      case Op::kJumpIfFalse:
        return when(r[in.b], in.op == Op::kJumpIfTrue);
      case Op::kNext: {
        const auto items = symbols_.Items(r[in.b]);
        const auto index = columns_.ConstantIn(r[in.c].term.column);
        if (!items || !r[in.c].is_number() || !index) return std::nullopt;
        if (*index >= std::ssize(*items)) return Condition{ColumnProgram::kOne};
        r[in.a] = (*items)[*index];
        r[in.c] = symbols_.Constant(Small(*index + 1));
        return Condition{ColumnProgram::kZero};
      }
      default:
        return std::nullopt;
    }
  }

  Symbol Result(const Function& function, const Instruction& in, const Path& path) {
    const std::vector<Symbol>& r = path.registers;
    if (IsArithmetic(in.op)) {
      const int index = static_cast<int>(in.op) - static_cast<int>(Op::kAdd);
      return symbols_.Apply(static_cast<ColumnOp>(static_cast<int>(ColumnOp::kAdd) + index),
                            r[in.b], r[in.c], Guard(path.conditions));
    }
    switch (in.op) {
      case Op::kCopy:
        return r[in.b];
      case Op::kInput: {
        const std::optional<Term> term = inputs_(in.b, Guard(path.conditions));
        return term ? Symbol::Of(term->type, term->column) : Symbol();
      }
      case Op::kGlobal:
        if (in.b >= globals_.size() || globals_[in.b] == kUnset) return {};
        return symbols_.Constant(globals_[in.b]);
      case Op::kItem:
        return symbols_.Item(r[in.b], r[in.c], Guard(path.conditions));
      case Op::kMember:
      case Op::kLength: {
        const auto items = symbols_.Items(r[in.b]);
        if (!items) return {};
        return in.op == Op::kMember ? (*items)[in.c] : symbols_.Constant(Small(std::ssize(*items)));
      }
      case Op::kNewObject: {
        const bool is_list = in.b == ObjectForm(Object::Kind::kList);
        if (!is_list && in.b != ObjectForm(Object::Kind::kTuple)) return {};
        return symbols_.Collection(is_list ? Symbol::Form::kList : Symbol::Form::kTuple,
                                   Operands(function, in, path));
      }
      case Op::kRoutine:
        return symbols_.Call(in.routine, Operands(function, in, path), Guard(path.conditions));
      default:
        return {};
    }
  }

  // For an instruction that only checks something.
  bool Passes(const Instruction& in, const Path& path) {
    if (in.op == Op::kNeedGame) return !globals_.empty();
    if (in.op != Op::kFailIfSame) return false;
    const Symbol& value = path.registers[in.b];
    const Symbol& refused = path.registers[in.c];
    if (refused.form == Symbol::Form::kWord) return value.is_known() && value != refused;
    const Symbol same = symbols_.Equal(value, refused);
    if (same.is_known()) columns_.Refuse(columns_.Both(Guard(path.conditions), same.term.column));
    return same.is_known();
  }

  static std::vector<Symbol> Operands(const Function& function, const Instruction& in,
                                      const Path& path) {
    std::vector<Symbol> operands;
    for (const Register input : InputsOf(function, in)) operands.push_back(path.registers[input]);
    return operands;
  }

  // The latest to arrive parted last, so their conditions are the likeliest to cancel out.
  Path Join(std::vector<Path> paths) {
    Path joined = std::move(paths.back());
    for (paths.pop_back(); !paths.empty(); paths.pop_back()) MergePath(paths.back(), joined);
    return joined;
  }

  void MergePath(const Path& other, Path& joined) {
    std::vector<Condition>& conditions = joined.conditions;
    const auto [other_parts, own_parts] = std::ranges::mismatch(other.conditions, conditions);
    const std::span<const Condition> theirs(other_parts, other.conditions.end());
    const std::span<const Condition> ours(own_parts, conditions.end());
    const Condition is_theirs = theirs.size() == 1 ? theirs[0] : Condition{Guard(theirs)};
    for (size_t i = 0; i < joined.registers.size(); ++i) {
      const Symbol& given = other.registers[i];
      Symbol& own = joined.registers[i];
      own = is_theirs.holds ? symbols_.Select(is_theirs.column, given, own)
                            : symbols_.Select(is_theirs.column, own, given);
    }
    const bool cancel =
        ours.size() == 1 && ours[0] == Condition{is_theirs.column, !is_theirs.holds};
    const Column either =
        cancel ? ColumnProgram::kOne : columns_.Either(Guard(theirs), Guard(ours));
    conditions.erase(own_parts, conditions.end());
    if (!cancel) conditions.push_back({either});
  }

  std::span<const Word> globals_;
  absl::FunctionRef<std::optional<Term>(size_t, Column)> inputs_;
  ColumnProgram& columns_;
  Symbols symbols_;
  int instructions_ = 0;
  int calls_ = 0;
};

}  // namespace

std::optional<Term> ToColumns(const Program& formula, std::span<const Word> globals,
                              absl::FunctionRef<std::optional<Term>(size_t, Column)> inputs,
                              Column guard, ColumnProgram& columns) {
  ColumnWriter writer(globals, inputs, columns);
  const auto returned = writer.Call(formula.functions[formula.formula], {.conditions = {{guard}}});
  if (returned && returned->registers[0].form == Symbol::Form::kTerm) {
    return returned->registers[0].term;
  }
  columns.Refuse(guard);
  return std::nullopt;
}

}  // namespace zermelo::rules
