#pragma once

#include <cstdint>
#include <span>
#include <vector>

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

// Runs the IR. Calls in the rules take no native stack. It stays usable after it throws.
class Interpreter {
 public:
  Interpreter(const Program& program, Budget& budget);

  Runtime& runtime() { return runtime_; }

  // The top level sets the globals, and everything else only reads them.
  void BuildGlobals(std::span<Word> globals) { globals_ = (own_globals_ = globals).data(); }
  void ReadGlobals(const Word* globals) { globals_ = globals; }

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

  Word Execute(Environment& environment);
  Word* registers() { return registers_.begin() + frame_.base; }
  std::span<const Word> Listed(const Instruction& in);
  Word NewObject(const Instruction& in);
  void Safepoint();
  void Push(const Function& function, std::span<const Word> first_values);
  void Call(const Instruction& in);
  Word Start(const Instruction& in);
  void Resume(const Instruction& in);
  void Return(Word value);
  void Yield(Word value);

  Runtime runtime_;
  Array<Word> registers_;
  Array<Frame> callers_;
  Frame frame_{};
  const Word* globals_ = nullptr;
  std::span<Word> own_globals_;
  std::vector<Word> listed_;
};

}  // namespace zermelo::rules
