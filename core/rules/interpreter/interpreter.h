#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "absl/functional/function_ref.h"
#include "core/base/array.h"
#include "core/rules/ir/program.h"
#include "core/rules/runtime/hot/runtime.h"

namespace zermelo::rules {

// The world outside the rules, as the last few Ops see it. A Fault that it throws gets the place of
// the instruction. Objects may move between one call and the next.
class Environment {
 public:
  virtual ~Environment() = default;

  virtual Word Input(uint32_t /*index*/, Word fallback) { return fallback; }
  virtual void NeedGame() {}
  virtual void Declare() {}

  // In both, `state` is what the running function was given, and kUnset keeps a field's value.
  virtual void Part(const Word* /*fields*/, const Word* /*state*/) {}
  // `operands` are the points, whether the mover goes again, the fields, and then the label; in a
  // sum, the label alone. Returns whether another move is wanted.
  virtual bool Move(std::span<const Word> /*operands*/, const Word* /*state*/) { return false; }
};

// Runs the IR. Calls in the rules take no native stack, but for those that a routine makes. It
// stays usable after it throws.
class Interpreter final : private Executor {
 public:
  Interpreter(const Program& program, Budget& budget);

  Runtime& runtime() { return runtime_; }

  // The top level sets the globals, and everything else only reads them.
  void BuildGlobals(std::span<Word> globals) {
    runtime_.globals = (runtime_.own_globals = globals).data();
    runtime_.instances = 0;
  }
  void ReadGlobals(const Word* globals) { runtime_.globals = globals; }

  // Frees every object and prepares a call. Returns where its arguments go.
  Word* Enter(uint32_t function);

  // Runs the call. Its result lasts until the next Enter.
  Word Run(Environment& environment);

  // Of the instruction that ran last.
  Place place() const;

 private:
  struct Frame {
    const Function* function;
    const Instruction* at;
    size_t base;  // Of its registers.
  };

  // What a call from a routine sets aside, since the routine's caller points into it.
  struct Suspended {
    Array<Word> registers;
    Array<Frame> callers;
    std::vector<Word> listed;
    Frame frame{};
    Word resumed = kUnset;
  };

  Word Call(const Function& function) override;
  Word Resume(Word coroutine) override;
  Word RunNested(absl::FunctionRef<void()> enter);

  // Goes to the handler that catches it, if any does.
  bool Catch(const Fault& fault);
  Word Execute(Environment& environment);
  Word* registers() { return registers_.begin() + frame_.base; }
  std::span<const Word> Listed(const Instruction& in);
  Word NewObject(const Instruction& in);
  void Safepoint();
  void Push(const Function& function, std::span<const Word> first_values);
  void PushCall(const Function& function, std::span<const Word> arguments);
  void PushCoroutine(Word coroutine);
  void Call(const Instruction& in);
  void CallValue(const Instruction& in);
  Word Closure(const Instruction& in);
  Word Start(const Instruction& in);
  void Resume(const Instruction& in);
  void Return(Word value);
  void Suspend();

  Runtime runtime_;
  Array<Word> registers_;
  Array<Frame> callers_;
  Frame frame_{};
  std::vector<Word> listed_;
  Word resumed_ = kUnset;                              // The coroutine that a routine has resumed.
  Environment* environment_ = nullptr;                 // During Run.
  std::vector<std::unique_ptr<Suspended>> suspended_;  // The first `nesting_` are in use.
  size_t nesting_ = 0;
};

}  // namespace zermelo::rules
