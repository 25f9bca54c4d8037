// A register machine. The registers of all running calls lie end to end in one array, and callers
// wait on a stack beside it. Safepoint, at each loop and call, polls the budget and may collect
// garbage: there the registers hold every live value, so they are the only roots.

#include "core/rules/interpreter/interpreter.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "core/rules/limits.h"
#include "core/rules/override.h"
#include "core/rules/runtime/calls.h"
#include "core/rules/runtime/hot/sets.h"
#include "core/rules/runtime/routines.h"
#include "core/rules/runtime/text/strings.h"

namespace zermelo::rules {
namespace {

[[noreturn]] void Fail(Word message) { throw Fault(ToUtf8(message)); }

const Handler* FindHandler(const Function& function, uint16_t number,
                           const std::string& exception) {
  while (number != 0) {
    const Handler& handler = function.handlers[number - 1];
    if (handler.exceptions.empty() || std::ranges::count(handler.exceptions, exception) > 0)
      return &handler;
    number = handler.next;
  }
  return nullptr;
}

inline Word Unless(Word value, Word refused, const Word& message) {
  if (value == refused) Fail(message);
  return value;
}

// Returns whether there was one. A sequence is gone through as a set that is no mask is.
inline bool TakeNext(Word& items, Word& index, Word& item) {
  if (!HasNextMember(items, SmallValue(index))) return false;
  item = NextMember(items, SmallValue(index));
  items = MembersAfter(items);
  index += Small(1);
  return true;
}

}  // namespace

Interpreter::Interpreter(const Program& program, Budget& budget)
    : runtime_(program, budget), registers_(budget), callers_(budget) {
  runtime_.executor = this;
}

Word* Interpreter::Enter(uint32_t function) {
  runtime_.budget.Poll();
  runtime_.heap.Clear();
  callers_.Truncate(0);
  registers_.Truncate(0);
  const Function& entered = runtime_.program.functions[function];
  Push(entered, entered.frame);
  return registers();
}

Word Interpreter::Run(Environment& environment) {
  const Override<Environment*> running(environment_, &environment);
  while (true) {
    try {
      return Execute(environment);
    } catch (Fault& fault) {
      if (Catch(fault)) continue;
      const Place origin = fault.origin.value_or(place());
      if (nesting_ == 0) origin.Fail(fault.what(), fault.reason());
      fault.origin = origin;
      throw;
    }
  }
}

bool Interpreter::Catch(const Fault& fault) {
  if (fault.exception().empty()) return false;
  for (size_t depth = callers_.size() + 1; depth-- > 0;) {
    const Frame frame = depth == callers_.size() ? frame_ : callers_[depth];
    const Handler* handler = FindHandler(*frame.function, frame.at->handler, fault.exception());
    if (handler == nullptr) continue;
    callers_.Truncate(depth);
    registers_.Truncate(frame.base + frame.function->frame.size());
    frame_ = {frame.function, frame.function->code.data() + handler->target, frame.base};
    registers()[handler->message] = FromUtf8(runtime_.heap, fault.what());
    runtime_.budget.Poll();
    return true;
  }
  return false;
}

Word Interpreter::Call(const Function& function) {
  return RunNested([&] { PushCall(function, runtime_.arguments); });
}

Word Interpreter::Resume(Word coroutine) {
  return RunNested([&] { PushCoroutine(resumed_ = coroutine); });
}

Word Interpreter::RunNested(absl::FunctionRef<void()> enter) {
  if (nesting_ == suspended_.size()) {
    suspended_.push_back(std::make_unique<Suspended>(
        Suspended{Array<Word>(runtime_.budget), Array<Frame>(runtime_.budget)}));
  }
  const auto swap = [this, &other = *suspended_[nesting_]] {
    std::swap(registers_, other.registers);
    std::swap(callers_, other.callers);
    std::swap(listed_, other.listed);
    std::swap(frame_, other.frame);
    std::swap(resumed_, other.resumed);
  };
  swap();
  const absl::Cleanup swap_back = swap;
  const Override<size_t> nested(nesting_, nesting_ + 1);
  registers_.Truncate(0);
  callers_.Truncate(0);
  enter();
  Environment none;
  return Run(environment_ == nullptr ? none : *environment_);
}

Place Interpreter::place() const {
  return frame_.function->places[frame_.at - frame_.function->code.data()];
}

Word Interpreter::Execute(Environment& environment) {
  Runtime& runtime = runtime_;
  const Instruction* code = frame_.function->code.data();
  const Instruction* next = frame_.at;
  Word* r = registers();
  const auto jump_if = [&](bool condition, const Instruction& in) {
    if (condition) next = code + in.e;
  };
  const auto switch_frame = [&] {
    code = frame_.function->code.data();
    next = frame_.at;
    r = registers();
  };
  while (true) {
    const Instruction& in = *next;
    frame_.at = next++;
    switch (in.op) {
      case Op::kCopy:
        r[in.a] = r[in.b];
        break;
      case Op::kAdd:
        r[in.a] = Add(runtime, r[in.b], r[in.c]);
        break;
      case Op::kSubtract:
        r[in.a] = Subtract(runtime, r[in.b], r[in.c]);
        break;
      case Op::kMultiply:
        r[in.a] = Multiply(runtime, r[in.b], r[in.c]);
        break;
      case Op::kDivide:
        r[in.a] = Divide(runtime, r[in.b], r[in.c]);
        break;
      case Op::kModulo:
        r[in.a] = Modulo(runtime, r[in.b], r[in.c]);
        break;
      case Op::kAnd:
        r[in.a] = BitAnd(runtime, r[in.b], r[in.c]);
        break;
      case Op::kOr:
        r[in.a] = BitOr(runtime, r[in.b], r[in.c]);
        break;
      case Op::kXor:
        r[in.a] = BitXor(runtime, r[in.b], r[in.c]);
        break;
      case Op::kShiftLeft:
        r[in.a] = ShiftLeft(runtime, r[in.b], r[in.c]);
        break;
      case Op::kShiftRight:
        r[in.a] = ShiftRight(runtime, r[in.b], r[in.c]);
        break;
      case Op::kLoop:
        Safepoint();
        [[fallthrough]];
      case Op::kJump:
        next = code + in.e;
        break;
      case Op::kJumpIfLess:
        jump_if(Less(runtime, r[in.b], r[in.c]), in);
        break;
      case Op::kJumpIfAtMost:
        jump_if(!Less(runtime, r[in.c], r[in.b]), in);
        break;
      case Op::kJumpIfEqual:
        jump_if(Equal(runtime, r[in.b], r[in.c]), in);
        break;
      case Op::kJumpIfUnequal:
        jump_if(!Equal(runtime, r[in.b], r[in.c]), in);
        break;
      case Op::kJumpIfTrue:
        jump_if(IsTrue(runtime, r[in.b]), in);
        break;
      case Op::kJumpIfFalse:
        jump_if(!IsTrue(runtime, r[in.b]), in);
        break;
      case Op::kNext:
        jump_if(!TakeNext(r[in.b], r[in.c], r[in.a]), in);
        break;
      case Op::kItem:
        r[in.a] = ItemAt(ObjectOf(r[in.b]), r[in.c]);
        break;
      case Op::kMember:
        r[in.a] = ItemsOf(r[in.b])[in.c];
        break;
      case Op::kLength:
        r[in.a] = Small(ObjectOf(r[in.b]).size);
        break;
      case Op::kNewObject:
        r[in.a] = NewObject(in);
        break;
      case Op::kRoutine:
        runtime.budget.Poll();
        r[in.a] =
            kRoutines[static_cast<size_t>(in.routine)](runtime, r[in.b], r[in.c], r[in.d], r[in.e]);
        break;
      case Op::kGlobal:
        r[in.a] = Unless(runtime.globals[in.b], kUnset, r[in.c]);
        break;
      case Op::kSetGlobal:
        if (runtime.own_globals.empty()) FailTopLevelVariable();
        runtime.own_globals[in.b] = r[in.c];
        break;
      case Op::kFailIfSame:
        Unless(r[in.b], r[in.c], r[in.d]);
        break;
      case Op::kFail:
        throw Fault::Raised(ToUtf8(r[in.d]), ToUtf8(r[in.b]), static_cast<Reason>(in.c));
      case Op::kCall:
        Call(in);
        switch_frame();
        break;
      case Op::kClosure:
        r[in.a] = Closure(in);
        break;
      case Op::kCallValue:
        CallValue(in);
        switch_frame();
        break;
      case Op::kYield:
        Suspend();
        [[fallthrough]];
      case Op::kReturn:
        if (callers_.empty()) return r[in.b];
        Return(r[in.b]);
        switch_frame();
        break;
      case Op::kStart:
        r[in.a] = Start(in);
        break;
      case Op::kResume:
        Resume(in);
        switch_frame();
        break;

      case Op::kInput:
        r[in.a] = environment.Input(in.b, r[in.c]);
        break;
      case Op::kNeedGame:
        environment.NeedGame();
        break;
      case Op::kDeclare:
        environment.Declare();
        break;
      case Op::kPart:
        environment.Part(Listed(in).data(), r);
        break;
      case Op::kMove:
        if (!environment.Move(Listed(in), r)) return kNone;
        break;
      default:
        __builtin_unreachable();
    }
  }
}

inline std::span<const Word> Interpreter::Listed(const Instruction& in) {
  if (listed_.size() < in.d) listed_.resize(in.d);
  const Register* list = frame_.function->lists.data() + in.c;
  const Word* values = registers();
  for (size_t i = 0, count = in.d; i < count; ++i) listed_[i] = values[list[i]];
  return {listed_.data(), in.d};
}

Word Interpreter::NewObject(const Instruction& in) {
  const Object& object = NewSequence(runtime_, in.b, in.d);
  const Register* list = frame_.function->lists.data() + in.c;
  for (Word& item : object.span()) item = registers()[*list++];
  return WordOf(object);
}

// Only here, and outside any routine, are there no values but those in registers and globals.
inline void Interpreter::Safepoint() {
  runtime_.budget.Poll();
  if (runtime_.heap.wants_collection() && nesting_ == 0) [[unlikely]] {
    runtime_.heap.Collect({std::span<Word>(registers_), runtime_.own_globals});
  }
}

void Interpreter::Push(const Function& function, std::span<const Word> first_values) {
  if (callers_.size() > kMostCallDepth) {
    throw Fault(fmt::format("these calls pass the limit of {} deep; does the recursion ever end?",
                            kMostCallDepth),
                Reason::kLimitPassed);
  }
  const size_t base = registers_.size();
  registers_.MakeRoom(first_values.size());
  std::ranges::copy(first_values, registers_.end());
  registers_.SetSize(base + first_values.size());
  frame_ = {&function, function.code.data(), base};
}

void Interpreter::PushCall(const Function& function, std::span<const Word> arguments) {
  Push(function, function.frame);
  std::ranges::copy(arguments, registers());
}

void Interpreter::PushCoroutine(Word coroutine) {
  const std::span<Word> saved = ItemsOf(coroutine);
  Push(FunctionOf(coroutine), saved.subspan(kCoroutineHeader));
  frame_.at += SmallValue(std::exchange(saved[1], kUnset));
}

void Interpreter::Call(const Instruction& in) {
  Safepoint();
  callers_.push_back(frame_);
  PushCall(frame_.function->program->functions[in.b], Listed(in));
}

void Interpreter::CallValue(const Instruction& in) {
  Safepoint();
  if (const Function* function = PrepareCall(runtime_, Listed(in))) {
    callers_.push_back(frame_);
    PushCall(*function, runtime_.arguments);
  } else {
    registers()[frame_.at++->a] = runtime_.arguments[0];
  }
}

Word Interpreter::Closure(const Instruction& in) {
  const Object& closure = runtime_.heap.New(Object::Kind::kFunction, 1 + in.d);
  closure.items[0] = AddressAsWord(frame_.function->program->functions[in.b]);
  std::ranges::copy(Listed(in), closure.items + 1);
  return WordOf(closure);
}

Word Interpreter::Start(const Instruction& in) {
  const Function& function = frame_.function->program->functions[in.b];
  const Object& coroutine =
      runtime_.heap.New(Object::Kind::kCoroutine, kCoroutineHeader + function.frame.size());
  coroutine.items[0] = AddressAsWord(function);
  coroutine.items[1] = Small(0);
  std::ranges::copy(function.frame, coroutine.items + kCoroutineHeader);
  std::ranges::copy(Listed(in), coroutine.items + kCoroutineHeader);
  return WordOf(coroutine);
}

void Interpreter::Resume(const Instruction& in) {
  Safepoint();
  const Word coroutine = registers()[in.c];
  if (StartResuming(coroutine)) {
    callers_.push_back(frame_);
    PushCoroutine(coroutine);
  } else {
    registers()[frame_.at++->a] = kUnset;
  }
}

void Interpreter::Return(Word value) {
  registers_.Truncate(frame_.base);
  frame_ = callers_.back();
  callers_.Truncate(callers_.size() - 1);
  registers()[frame_.at++->a] = value;
}

// Saves the running coroutine, to go on after this instruction.
void Interpreter::Suspend() {
  const Word coroutine =
      callers_.empty() ? resumed_ : registers_[callers_.back().base + callers_.back().at->c];
  Word* saved = ObjectOf(coroutine).items;
  saved[1] = Small(frame_.at + 1 - frame_.function->code.data());
  std::copy(registers(), registers_.end(), saved + kCoroutineHeader);
}

}  // namespace zermelo::rules
