// Compares native code with the interpreter.

#pragma once

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <set>

#include "core/base/random.h"
#include "core/game/sum.h"
#include "core/rules/native/native_referee.h"
#include "tests/core/rules/sample.h"

namespace zermelo::testing {

using rules::NativeMode;
using rules::Widths;

inline constexpr std::array kAllWidths = {Widths{64, 64}, Widths{128, 256},
                                          Widths{Widths::kAny, Widths::kAny}};

struct Rules {
  // With kNever, the code is compiled once, and is not widened.
  explicit Rules(const std::string& source, NativeMode mode = NativeMode::kNever,
                 std::optional<Widths> widths = {}, const Allowance& allowance = {})
      : budget(allowance),
        definition("my.game", source, budget),
        game(definition, {}, budget),
        code(game.bound_rules(), mode, budget, widths) {
    if (mode == NativeMode::kNever) code.Await(budget);
  }

  Position Start() { return game.Start({}, 0, budget); }
  rules::NativeReferee Native() { return {game, code, budget}; }

  Budget budget;
  rules::RulesDefinition definition;
  rules::RulesGame game;
  rules::NativeCode code;
};

// The moves listed twice: into a list that has to grow, and then without their turns.
inline std::string Listed(Referee& referee, const Position& position, size_t first) {
  Budget budget;
  MoveList moves(budget);
  referee.ListMoves(position, 0, /*keeps_turn=*/true, moves);
  referee.ListMoves(position, first, /*keeps_turn=*/false, moves);
  std::string text;
  for (size_t i = 0; i < moves.size(); ++i) {
    text += fmt::format("{:x} {} {}\n", fmt::join(moves.target(i), ","), moves.points(i).ToString(),
                        moves.goes_again(i));
  }
  return text;
}

// All that a referee says of a position, errors included. Adds the targets of its moves to `next`.
inline std::string Ask(Referee& referee, const Position& position, size_t first,
                       std::vector<Position>& next) {
  std::string text;
  const auto write_moves = [&](size_t from, size_t most) {
    referee.MovesFrom(position, from, [&](const MoveView& move) {
      text += fmt::format("{} {} {:x}\n", move.label(), move.points.ToString(),
                          fmt::join(move.target, ","));
      next.push_back(CopyOf(move.target));
      return --most > 0;
    });
  };
  try {
    if (const std::optional<Integer> result = referee.Result(position)) return result->ToString();
    Position canonical = position;
    referee.Canonicalize(canonical);
    text += fmt::format("{:x}\n", fmt::join(canonical, ","));
    write_moves(first, 2);
    write_moves(0, 1000);
    if (next.empty()) text += referee.Stuck(position).ToString();
    text += Listed(referee, position, first);
  } catch (const Error& error) {
    text += fmt::format("{} {}", static_cast<int>(error.reason()), error.what());
  }
  return text;
}

// Compares the referees at positions met at random, and gives the share at which native code
// managed alone.
inline double Compare(Rules& rules, size_t count) {
  rules::RulesReferee interpreter(rules.game, rules.budget);
  Random random(1);
  std::vector<Position> open;
  std::set<Position> seen;
  const auto meet = [&](PositionView position) {
    if (seen.insert(CopyOf(position)).second) open.push_back(CopyOf(position));
  };
  const auto meet_target = [&](const Position& target) {
    rules.game.traits().splits ? ForEachPart(target, meet) : meet(target);
  };
  meet_target(rules.Start());
  size_t compared = 0;
  size_t alone = 0;
  for (; compared < count && !open.empty(); ++compared) {
    // Mostly one of the latest, so as to reach the ends of games.
    const size_t back =
        random.Below(random.Below(8) == 0 ? open.size() : std::min<size_t>(open.size(), 3));
    std::swap(open.back(), open[open.size() - 1 - back]);
    const Position position = open.back();
    open.pop_back();
    const size_t first = random.Below(4);
    std::vector<Position> targets;
    std::vector<Position> ignored;
    rules::NativeReferee native = rules.Native();
    const std::string expected = Ask(interpreter, position, first, targets);
    const std::string found = Ask(native, position, first, ignored);
    EXPECT_EQ(found, expected) << interpreter.Show(position);
    if (found != expected) break;
    alone += native.interpreted_calls() == 0 ? 1 : 0;
    std::ranges::for_each(targets, meet_target);
  }
  return static_cast<double>(alone) / static_cast<double>(compared);
}

// A function that is left to the interpreter gives the same answers, so nothing else would notice.
inline void ExpectAllCompiled(const Rules& rules) {
  using enum rules::Entry;
  const rules::Program& program = rules.definition.program();
  ASSERT_NE(rules.code.version(), nullptr);
  const auto has = [&](rules::Entry entry) {
    return rules.code.version()->code.function(entry) != nullptr;
  };
  EXPECT_TRUE(has(kMoves));
  EXPECT_EQ(has(kResult), program.result.has_value());
  EXPECT_EQ(has(kStuck), program.stuck.has_value());
  EXPECT_EQ(has(kCanonical), program.canonical.has_value());
}

}  // namespace zermelo::testing
