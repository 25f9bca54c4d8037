#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>

#include "core/rules/native/native_code.h"
#include "core/rules/rules_referee.h"

namespace zermelo::rules {

// Applies a rules file with native code, once there is some, and otherwise with the interpreter.
//
// Native code reports no error. It bails out, and since the rules have no side effects, the
// interpreter makes the call again, leaving out the moves that have been visited.
class NativeReferee final : public Referee {
 public:
  NativeReferee(const RulesGame& game, NativeCode& code, Budget& budget);

  bool IsUnknown(PositionView position) override;
  std::optional<Integer> Result(PositionView position) override;
  void Moves(PositionView position, MoveVisitor visit) override { MovesFrom(position, 0, visit); }
  void MovesFrom(PositionView position, size_t first, MoveVisitor visit) override;
  void ListMoves(PositionView position, size_t first, bool keeps_turn, MoveList& moves) override;
  Integer Stuck(PositionView position) override;
  std::optional<std::array<Integer, 2>> FinalPoints(PositionView position) override {
    return interpreter_.FinalPoints(position);
  }
  void Canonicalize(Position& position) override;
  std::string Show(PositionView position) override { return interpreter_.Show(position); }

  void RunKernel(Kernel kernel, void* job, absl::FunctionRef<void(Referee&)> plainly) override;

  // Of the rules' functions, `show` apart.
  size_t interpreted_calls() const { return interpreted_calls_; }

 private:
  class Stopwatch;

  // Gives kUnset if the interpreter must make the call.
  Word Run(Entry entry, PositionView position, size_t first_move = 0);
  // What `result` or `stuck` returns.
  Word CallEnding(Entry entry, PositionView position);
  bool RunCompiled(NativeCode& code, void* job);
  void Recover(NativeCode& code, const NativeCode::Version& version, Bail why);

  const Program& program_;
  NativeCode& code_;
  std::array<NativeCode*, static_cast<size_t>(Kernel::kCount)> kernels_{};  // Once they are used.
  RulesReferee interpreter_;
  NativeContext context_;
  Array<uint64_t> from_;  // A copy, since the visitor may move the original.
  size_t interpreted_calls_ = 0;
  size_t jobs_ = 0;              // That compiled code was there for.
  size_t native_from_call_ = 0;  // Bailing out is dear, so the next few calls are interpreted.
};

}  // namespace zermelo::rules
