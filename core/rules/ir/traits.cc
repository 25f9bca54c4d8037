#include "core/rules/ir/traits.h"

#include <algorithm>
#include <initializer_list>
#include <set>

#include "core/rules/ir/operands.h"

namespace zermelo::rules {
namespace {

using Roots = std::initializer_list<std::optional<uint32_t>>;

// Whether `test` holds of one of the roots, or of a function that they reach.
template <typename Test>
bool AnyReachable(const Program& program, Roots roots, const Test& test) {
  std::set<uint32_t> reached;
  std::vector<uint32_t> unread;
  for (const std::optional<uint32_t> root : roots) {
    if (root && reached.insert(*root).second) unread.push_back(*root);
  }
  while (!unread.empty()) {
    const Function& function = program.functions[unread.back()];
    unread.pop_back();
    if (test(function)) return true;
    for (const Instruction& in : function.code) {
      if (CallsFunction(in.op) && reached.insert(in.b).second) unread.push_back(in.b);
    }
  }
  return false;
}

// `turn` is the index of the turn both among an entry's registers and among a State's members.
bool ReadsTurnRegister(const Function& entry, Register turn) {
  return std::ranges::any_of(entry.code, [&](const Instruction& in) {
    std::vector<Register> inputs = InputsOf(entry, in);
    if (in.op == Op::kNewObject && entry.contents[in.a] == Content::kState) inputs.pop_back();
    return std::ranges::count(inputs, turn) > 0;
  });
}

bool ReadsTurnMember(const Function& function, uint32_t turn) {
  return std::ranges::any_of(function.code, [&](const Instruction& in) {
    const bool may_be_turn =
        in.op == Op::kItem || in.op == Op::kNext || (in.op == Op::kMember && in.c == turn);
    return may_be_turn && function.contents[in.b] == Content::kState;
  });
}

bool NamesAPlayer(const Function& function) {
  return std::ranges::any_of(function.frame, [](Word constant) {
    return constant == WordOf(Outcome::kFirst) || constant == WordOf(Outcome::kSecond);
  });
}

// Whether it passes the items of its arguments on without looking at them.
bool OnlyMovesItems(Routine routine) {
  constexpr std::array kRoutinesThatMove = {
      Routine::kAppend, Routine::kExtend,  Routine::kRefill,    Routine::kPop,    Routine::kSetItem,
      Routine::kPut,    Routine::kCopy,    Routine::kConcat,    Routine::kRepeat, Routine::kSlice,
      Routine::kUnpack, Routine::kSetCell, Routine::kMakeClass, Routine::kSplice};
  return std::ranges::count(kRoutinesThatMove, routine) > 0;
}

bool LooksInsideStates(const Function& function) {
  const auto has_states = [&](Register reg) {
    return function.contents[reg] == Content::kState ||
           function.contents[reg] == Content::kMayHoldStates;
  };
  return std::ranges::any_of(function.code, [&](const Instruction& in) {
    if (in.op == Op::kCallValue) return std::ranges::any_of(InputsOf(function, in), has_states);
    const bool is_routine = in.op == Op::kRoutine;
    const bool compares =
        (in.op >= Op::kJumpIfLess && in.op <= Op::kJumpIfUnequal) ||
        (is_routine &&
         (in.routine == Routine::kFindAnything || in.routine == Routine::kCountAnything ||
          in.routine == Routine::kSame || in.routine == Routine::kEqualityOperator ||
          in.routine == Routine::kEqualAsItems));
    if (compares) return has_states(in.b) && has_states(in.c);
    return is_routine && !OnlyMovesItems(in.routine) &&
           std::ranges::any_of(InputsOf(function, in), has_states);
  });
}

// A setting of no fixed type could be FIRST or SECOND, and an untyped ending could give it.
bool MayEndWithASetting(const Program& game) {
  const bool has_setting = std::ranges::any_of(game.fields, &Field::is_general) ||
                           std::ranges::any_of(game.parameters, [](const Parameter& one) {
                             return one.variable.type.is_dynamic();
                           });
  return has_setting && !game.traits.scored &&
         AnyReachable(game, {game.result, game.stuck}, [](const Function& function) {
           return std::ranges::any_of(function.code, [](const Instruction& in) {
             return in.op == Op::kRoutine && in.routine == Routine::kAsEnding;
           });
         });
}

bool TurnMatters(const Program& game) {
  if (game.has_final_points || MayEndWithASetting(game)) return true;
  const auto turn = static_cast<uint32_t>(game.fields.size());
  const Roots entries = {game.moves, game.result, game.stuck, game.canonical};
  return std::ranges::any_of(entries,
                             [&](std::optional<uint32_t> entry) {
                               return entry && ReadsTurnRegister(game.functions[*entry], turn);
                             }) ||
         AnyReachable(game, {game.top_level, game.moves, game.result, game.stuck, game.canonical},
                      [&](const Function& function) {
                        return ReadsTurnMember(function, turn) || NamesAPlayer(function);
                      }) ||
         AnyReachable(game, {game.top_level, game.moves, game.result, game.stuck},
                      LooksInsideStates);
}

// A move that was stored is judged where it was packed, and not where it is taken apart again.
bool MayGoAgain(const Function& function) {
  const std::vector<bool> is_written = WrittenRegisters(function);
  std::set<Register> from_stored_moves;
  for (const Instruction& in : function.code) {
    if (in.op == Op::kMember && function.contents[in.b] == Content::kMove)
      from_stored_moves.insert(in.a);
  }
  return std::ranges::any_of(function.code, [&](const Instruction& in) {
    const bool packs = in.op == Op::kNewObject && function.contents[in.a] == Content::kMove;
    if (!packs && in.op != Op::kMove) return false;
    const Register again = function.lists[in.c + kFirstFieldInMove - (packs ? 0 : 1)];
    return !from_stored_moves.contains(again) &&
           (is_written[again] || function.frame[again] != Bool(false));
  });
}

}  // namespace

Traits DeriveTraits(const Program& game) {
  Traits traits{.scored = game.traits.scored, .splits = game.traits.splits};
  traits.has_symmetry = game.canonical.has_value();
  // A part of a sum is given the turn only if the rules name it, and its moves have no `again`.
  traits.turn_matters = (!traits.splits || game.names_turn) && TurnMatters(game);
  const bool goes_again =
      !traits.splits && AnyReachable(game, {game.top_level, game.moves}, MayGoAgain);
  traits.last_move_wins =
      !traits.scored && !traits.turn_matters && !goes_again && !game.result && !game.stuck;
  return traits;
}

}  // namespace zermelo::rules
