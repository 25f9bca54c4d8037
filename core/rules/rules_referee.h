#pragma once

#include <optional>
#include <span>
#include <string>

#include "core/rules/rules_game.h"
#include "core/rules/runtime/labels.h"

namespace zermelo::rules {

// Applies a rules file with the interpreter.
// NOLINTNEXTLINE(misc-multiple-inheritance): both are interfaces, with defaults.
class RulesReferee final : public Referee, private Environment {
 public:
  RulesReferee(const RulesGame& game, Budget& budget);

  bool IsUnknown(PositionView position) override;
  std::optional<Integer> Result(PositionView position) override;
  void Moves(PositionView position, MoveVisitor visit) override { MovesFrom(position, 0, visit); }
  void MovesFrom(PositionView position, size_t first, MoveVisitor visit) override;
  Integer Stuck(PositionView position) override;
  std::optional<std::array<Integer, 2>> FinalPoints(PositionView position) override;
  void Canonicalize(Position& position) override;
  std::string Show(PositionView position) override;

  Runtime& runtime() { return interpreter_.runtime(); }
  // What those functions return. The second must be defined.
  Word CallResult(PositionView position) {
    return program_.result ? Call(*program_.result, position) : kNone;
  }
  Word CallStuck(PositionView position) { return Call(*program_.stuck, position); }
  // Of what either returns, to the player to move. Throws Error if that is UNKNOWN.
  static Integer ScoreOfOutcome(Word outcome, int turn);

 private:
  void Part(const Word* fields, const Word* state) override;
  bool Move(std::span<const Word> operands, const Word* state) override;

  Word Call(uint32_t function, PositionView position);

  const RulesGame& game_;
  const Program& program_;
  const Layout& layout_;
  Interpreter interpreter_;
  LabelSet labels_;
  Array<uint64_t> target_;

  // While moves are visited.
  Position from_;  // A copy, since the visitor may move the original.
  size_t moves_to_skip_ = 0;
  const MoveVisitor* visit_ = nullptr;
};

}  // namespace zermelo::rules
