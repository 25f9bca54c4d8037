// Follows the flow of control: branches, loops and calls.

#include "core/rules/optimize/evaluator.h"

#include <algorithm>
#include <utility>

#include "core/rules/override.h"

namespace zermelo::rules::optimize {
namespace {

// In Residual::weight. Past the first, nothing more is unrolled or inlined.
constexpr size_t kUsualGrowth = 1500;
constexpr size_t kMostGrowth = 3000;

constexpr size_t kSavedByGuard = 16;  // An append, and a turn of a loop.
constexpr size_t kMostTurns = 128;
constexpr size_t kMostInlinedSize = 120;
constexpr size_t kMostInlinedDepth = 4;
constexpr size_t kMostLoopDepth = 40;

}  // namespace

Evaluator::Source::Source(const Function& of)
    : function(of), kinds(HeldKinds(of)), liveness(of), loop_end(of.code.size() + 1) {
  for (uint32_t at = 0; at < of.code.size(); ++at) {
    if (HasTarget(of.code[at].op) && of.code[at].e <= at) loop_end[of.code[at].e] = at + 1;
  }
  // The ways back into a generator overlap its loops.
  for (size_t head = of.code.size(); head-- > 0;) {
    for (size_t at = head + 1; at < loop_end[head]; ++at) {
      loop_end[head] = std::max(loop_end[head], loop_end[at]);
    }
  }
}

void Evaluator::Frame::NoteTest(uint32_t at, bool is_decided) const {
  if (turn == nullptr || turn->is_certain) return;
  const auto leaves = [&](const Instruction& in) {
    return in.op == Op::kReturn || (HasTarget(in.op) && (in.e < turn->head || in.e >= turn->end));
  };
  const Instruction& next = source.function.code[at + 1];
  if (leaves(source.function.code[at]) || (leaves(next) && !FallsThrough(next.op)))
    turn->is_certain = is_decided;
}

Evaluator::Evaluator(const Function& function, const Assumptions& assumptions)
    : assumptions_(assumptions),
      root_(SourceOf(function)),
      out_(function, root_.kinds),
      runtime_(*function.program, budget_),
      computed_(1) {}

const Evaluator::Source& Evaluator::SourceOf(const Function& function) {
  return sources_.try_emplace(&function, function).first->second;
}

std::optional<Function> Evaluator::Run() && {
  Path path;
  Registers arguments;
  for (Register reg = 0; reg < root_.function.arguments; ++reg) {
    arguments.push_back(reg);
    if (const std::optional<size_t> length = LengthOf(path, reg)) {  // It is only assumed.
      const Register found = Emit(path, {.op = Op::kLength, .b = reg}, {}, Kind::kInt);
      const Register expected = out_.Int(static_cast<int64_t>(*length));
      const Register none = out_.Constant(kNone);
      const BlockId from = std::exchange(path.block, out_.NewBlock());
      const BlockId other = out_.NewBlock();
      out_.Branch(from, {.op = Op::kJumpIfUnequal, .b = found, .c = expected}, other, path.block);
      out_.Emit(other, {.op = Op::kFail, .b = none, .d = none});
    }
  }
  try {
    Call({.source = root_}, std::move(path), arguments);
  } catch (const TooLarge&) {
    return std::nullopt;
  }
  return std::move(out_).Finish();
}

// Gives the paths that return from an inlined call. The only value of each is the result.
std::vector<Path> Evaluator::Call(Frame frame, Path path, const Registers& arguments) {
  const Function& function = frame.source.function;
  path.values.clear();
  for (Register reg = 0; reg < function.frame.size(); ++reg) {
    const Kind kind = frame.source.kinds[reg];
    path.values.push_back(reg < arguments.size() ? Convert(path, arguments[reg], kind)
                                                 : out_.Constant(function.frame[reg], kind));
  }
  frame.waiting.resize(function.code.size() + 1);
  Goto(frame, 0, std::move(path));
  Advance(frame, 0, static_cast<uint32_t>(function.code.size()));
  return std::move(frame.waiting.back());
}

bool Evaluator::Inline(Frame& frame, const Instruction& in, const Function& callee, Path& path,
                       uint32_t at) {
  size_t depth = 0;
  for (const Frame* outer = &frame; outer != nullptr; outer = outer->caller) {
    if (&outer->source.function == &callee || ++depth > kMostInlinedDepth) return false;
  }
  if (callee.code.size() > kMostInlinedSize || out_.weight > kUsualGrowth) return false;
  Registers arguments = InputsOf(frame.source.function, in);
  for (Register& argument : arguments) argument = path.values[argument];
  Registers values = path.values;
  std::vector<Path> returns =
      Call({SourceOf(callee), &frame, out_.is_in_try, out_.register_count()}, std::move(path),
           arguments);
  const Kind kind = frame.source.kinds[in.a];
  for (Path& back : returns) {
    values[in.a] = Convert(back, back.values[0], kind);
    back.values = values;
    Goto(frame, at + 1, std::move(back));
  }
  return true;
}

// Advances the paths in this part of the code, until each has left it or gone back to its start.
void Evaluator::Advance(Frame& frame, uint32_t begin, uint32_t end) {
  steps_ += (end - begin) / 8;
  for (uint32_t at = begin; at < end;) {
    if (const uint32_t after = frame.source.loop_end[at]; after != 0) {
      Loop(frame, at);
      at = after;
    } else {
      AdvanceOne(frame, at++);
    }
  }
}

void Evaluator::AdvanceOne(Frame& frame, uint32_t at) {
  if (frame.waiting[at].empty()) return;
  if (++steps_ > kMostSteps || out_.weight > kMostGrowth + 4 * root_.function.code.size())
    throw TooLarge();
  out_.place = frame.source.function.places[at];
  out_.is_in_try = frame.is_in_try || frame.source.function.code[at].handler != 0;
  Step(frame, at, MergeAt(frame, at));
}

void Evaluator::Step(Frame& frame, uint32_t at, Path path) {
  const Function& function = frame.source.function;
  const Instruction& source = function.code[at];
  if (source.op == Op::kJump || source.op == Op::kLoop) {
    Goto(frame, source.e, std::move(path));
    return;
  }
  if (HasTarget(source.op)) {
    Branch(frame, at, std::move(path));
    return;
  }
  if (source.op == Op::kCall &&
      Inline(frame, source, function.program->functions[source.b], path, at)) {
    return;
  }
  Instruction in = source;
  for (const auto field : InputFields(in.op)) in.*field = path.values[in.*field];
  if (in.op == Op::kFail) in.d = path.values[in.d];
  Registers list;
  if (HasList(in.op)) list = InputsOf(function, source);
  for (Register& reg : list) reg = path.values[reg];
  const Kind kind = HasResult(in.op) ? frame.source.kinds[in.a] : Kind::kNever;
  const Register result = Evaluate(path, in, list, kind);
  if (HasResult(in.op)) path.values[source.a] = Convert(path, result, kind);
  if (FallsThrough(in.op)) Goto(frame, at + 1, std::move(path));
}

void Evaluator::Branch(Frame& frame, uint32_t at, Path path) {
  const Instruction& source = frame.source.function.code[at];
  Instruction test = source;
  for (const auto field : InputFields(test.op)) test.*field = path.values[test.*field];
  const bool is_next = test.op == Op::kNext;
  CompareByItems(path, test);
  const std::optional<bool> jumps =
      is_next ? DecideNext(path, source, SkipAbsentItem(frame, at, path)) : Decide(path, test);
  if (jumps) {
    if (is_next && !*jumps)
      path.values[source.a] = Convert(path, path.values[source.a], frame.source.kinds[source.a]);
    frame.NoteTest(at, /*is_decided=*/true);
    ++saved_;
    Goto(frame, *jumps ? source.e : at + 1, std::move(path));
    return;
  }
  for (const auto field : InputFields(test.op)) {
    is_next ? Make(path, test.*field) : Escape(path, test.*field);
  }
  if (is_next) {  // It changes its operands.
    const auto own = [&](Register reg, Kind kind) {
      return Emit(path, {.op = Op::kCopy, .b = reg}, {}, kind);
    };
    if (frame.source.kinds[source.b] == Kind::kSet)
      path.values[source.b] = test.b = own(test.b, Kind::kSet);
    path.values[source.c] = test.c = own(test.c, Kind::kInt);
    test.a = out_.NewRegister(frame.source.kinds[source.a]);
  }
  frame.NoteTest(at, /*is_decided=*/false);
  steps_ += path.values.size() / 32;
  Path taken = path;
  taken.block = out_.NewBlock();
  const BlockId from = std::exchange(path.block, out_.NewBlock());
  out_.Branch(from, test, taken.block, path.block);
  if (is_next) path.values[source.a] = test.a;
  Goto(frame, source.e, std::move(taken));
  Goto(frame, at + 1, std::move(path));
}

// At the kNext of a loop that is being unrolled, sends the runs that lack its item on to the next
// turn. Returns false, and does nothing, unless the list has guards.
bool Evaluator::SkipAbsentItem(Frame& frame, uint32_t at, Path& path) {
  const Instruction& in = frame.source.function.code[at];
  const auto list = path.lists.find(path.values[in.b]);
  const std::optional<int64_t> index = out_.IntIn(path.values[in.c]);
  if (frame.turn == nullptr || frame.turn->head != at || !index || list == path.lists.end() ||
      list->second.guards.empty()) {
    return false;
  }
  const auto guard = list->second.guards.find(*index);
  if (guard == list->second.guards.end()) return true;
  Path absent = path;
  absent.values[in.c] = out_.Int(*index + 1);
  absent.block = out_.NewBlock();
  const BlockId from = std::exchange(path.block, out_.NewBlock());
  out_.Branch(from, {.op = Op::kJumpIfFalse, .b = guard->second}, absent.block, path.block);
  frame.waiting[at].push_back(std::move(absent));
  saved_ += kSavedByGuard;
  return true;
}

// The path first goes as far as it can with no code. So it is not merged with others just before a
// test whose answer it knows, as after `all` or `a < b`.
void Evaluator::Goto(Frame& frame, uint32_t at, Path path) {
  const Source& source = frame.source;
  while (source.loop_end[at] == 0) {
    const Instruction& in = source.function.code[at];
    if (in.op == Op::kJump || in.op == Op::kLoop) {
      at = in.e;
    } else if (in.op == Op::kCopy && IsFreeToConvert(path.values[in.b], source.kinds[in.a])) {
      path.values[in.a] = Convert(path, path.values[in.b], source.kinds[in.a]);
      ++at;
    } else if (in.op == Op::kJumpIfTrue || in.op == Op::kJumpIfFalse) {
      const std::optional<bool> jumps = Decide(path, {.op = in.op, .b = path.values[in.b]});
      if (!jumps) break;
      frame.NoteTest(at, /*is_decided=*/true);
      at = *jumps ? in.e : at + 1;
    } else {
      break;
    }
  }
  if (const Instruction& in = source.function.code[at];
      in.op == Op::kReturn && frame.caller != nullptr) {
    path.values = {path.values[in.b]};
    at = static_cast<uint32_t>(source.function.code.size());
  }
  frame.waiting[at].push_back(std::move(path));
}

void Evaluator::Loop(Frame& frame, uint32_t head) {
  const uint32_t end = frame.source.loop_end[head];
  const auto waiting = std::span(frame.waiting).subspan(head, end - head);
  if (std::ranges::all_of(waiting, &std::vector<Path>::empty)) return;
  const Override<size_t> nested(loop_depth_, loop_depth_ + 1);
  if (loop_depth_ > kMostLoopDepth) throw TooLarge();
  const Override<Turn*> outer(frame.turn, nullptr);
  // Paths that enter in the middle, to resume a generator, get their own copy of the first turn.
  Advance(frame, head + 1, end);
  if (frame.waiting[head].empty()) return;

  Path entry = MergeAt(frame, head);
  Checkpoint checkpoint = {out_.block_count(), out_.weight, saved_};
  const auto attempt = [&] {
    Path path = entry;
    out_.Jump(entry.block, path.block = out_.NewBlock());
    return path;
  };
  if (Unroll(frame, head, attempt())) return;
  Registers changed;
  do {
    Undo(frame, checkpoint);
    for (const Register list : changed) Escape(entry, list, /*may_grow=*/true);
    checkpoint.blocks = out_.block_count();
    changed = Roll(frame, head, attempt());
  } while (!changed.empty());
}

bool Evaluator::Unroll(Frame& frame, uint32_t head, Path path) {
  const size_t weight = out_.weight;
  const size_t saved = saved_;
  frame.waiting[head].push_back(std::move(path));
  for (size_t turns = 0; turns <= kMostTurns && steps_ < kMostSteps / 2; ++turns) {
    Turn turn = {head, frame.source.loop_end[head]};
    const Override<Turn*> current(frame.turn, &turn);
    AdvanceOne(frame, head);
    Advance(frame, head + 1, turn.end);
    if (frame.waiting[head].empty()) return true;
    ++saved_;
    if (turn.is_certain != true || out_.weight > kUsualGrowth ||
        out_.weight - weight > assumptions_.free_unrolled_weight + 2 * (saved_ - saved)) {
      break;
    }
  }
  return false;
}

// Writes the loop once. If it changes lists that were known at its start, it gives those instead.
Registers Evaluator::Roll(Frame& frame, uint32_t head, Path path) {
  const Source& source = frame.source;
  const uint32_t end = source.loop_end[head];
  std::map<Register, Register> variables;  // Of the source, and of the residual code.
  for (const Instruction& in : std::span(source.function.code).subspan(head, end - head)) {
    if (HasResult(in.op)) variables[in.a];
    if (in.op == Op::kNext) variables[in.c];
    if (in.op == Op::kNext && source.kinds[in.b] == Kind::kSet) variables[in.b];
  }
  std::erase_if(variables,
                [&](const auto& one) { return !source.liveness.IsLiveBefore(head, one.first); });
  for (auto& [reg, variable] : variables) variable = out_.NewRegister(source.kinds[reg]);
  const auto set_variables = [&](Path& from) {
    Copies copies;
    for (const auto& [reg, variable] : variables) {
      const Register value = std::exchange(from.values[reg], variable);
      Escape(from, value, /*may_grow=*/true);
      if (!IsUndefined(value, source.kinds[reg])) copies.emplace_back(variable, value);
    }
    EmitCopies(from.block, std::move(copies));
  };

  set_variables(path);
  const BlockId top = out_.NewBlock();
  out_.Jump(std::exchange(path.block, top), top);
  const std::map<Register, KnownList> lists = path.lists;
  const size_t saved = saved_;
  frame.waiting[head].push_back(std::move(path));
  AdvanceOne(frame, head);
  Advance(frame, head + 1, end);
  saved_ = saved + (saved_ - saved) / 2;  // Some of that would be saved in any case.
  if (frame.waiting[head].empty()) return {};

  Path back = MergeAt(frame, head);
  set_variables(back);
  out_.Jump(back.block, top, Op::kLoop);
  Registers changed;
  for (const auto& [reg, list] : lists) {
    const auto now = back.lists.find(reg);
    if (now == back.lists.end() || now->second != list) changed.push_back(reg);
  }
  return changed;
}

void Evaluator::Undo(Frame& frame, const Checkpoint& checkpoint) {
  for (std::vector<Path>& paths : frame.waiting) {
    std::erase_if(paths, [&](const Path& path) { return path.block >= checkpoint.blocks; });
  }
  steps_ += frame.waiting.size() / 32;
  out_.RemoveBlocksFrom(checkpoint.blocks);
  out_.weight = checkpoint.weight;
  saved_ = checkpoint.saved;
}

}  // namespace zermelo::rules::optimize
