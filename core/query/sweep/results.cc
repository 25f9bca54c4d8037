#include "core/query/sweep/results.h"

#include <fmt/core.h>

#include <array>
#include <utility>

#include "core/engines/census/enumeration.h"
#include "core/game/choice.h"
#include "core/game/sum.h"
#include "core/query/value.h"
#include "core/values/notation.h"

namespace zermelo {
namespace {

using Kind = Datum::Kind;

uint32_t GrundyValue(GameInstance& instance, Walk& walk) {
  return walk.Explained([&] { return instance.grundy().Of(walk.position()); });
}

Datum WhoWins(GameInstance& /*instance*/, Walk& walk) {
  return WinnerDatum(SignOf(walk.Judge().winner));
}

Datum Score(GameInstance& /*instance*/, Walk& walk) {
  const Verdict verdict = walk.Judge();
  return Datum::Int(verdict.score.value_or(SignOf(verdict.winner)));
}

Datum Distance(GameInstance& instance, Walk& walk) {
  const Verdict verdict = walk.Judge(Goal::kFastest);
  if (verdict.winner == Winner::kDraw) return Datum::Int(-1);
  if (!instance.traits().scored) return Datum::Int(*verdict.distance);
  const int64_t plies = MindingCycles([&] {
    walk.Rewind();
    while (!walk.Ending() && walk.occurrences() == 1) walk.Advance(walk.BestMove());
    return walk.Ending() ? static_cast<int64_t>(walk.depth()) : -1;
  });
  walk.Rewind();
  return Datum::Int(plies);
}

Census CensusOf(GameInstance& instance, Walk& walk, CensusOptions::Wanted wanted) {
  return walk.Explained([&] {
    return Enumerate(instance.game(), walk.position(), walk.margin(), {.wanted = wanted},
                     instance.budget());
  });
}

Datum Positions(GameInstance& instance, Walk& walk) {
  const Census census = CensusOf(instance, walk, CensusOptions::Wanted::kPositions);
  return Datum::Int(static_cast<int64_t>(census.positions));
}

Datum Games(GameInstance& instance, Walk& walk) {
  const Census census = CensusOf(instance, walk, CensusOptions::Wanted::kGames);
  if (census.tree) return Datum::Int(census.tree->games);
  throw Error(Reason::kBadRequest, "`games` has no value here, since a position can repeat");
}

Datum Grundy(GameInstance& instance, Walk& walk) {
  if (instance.traits().last_move_wins) return Datum::Int(GrundyValue(instance, walk));
  throw Error(Reason::kBadRequest,
              fmt::format("{} has no Grundy values: they need a game in which the last move wins, "
                          "with no use of s.turn, points, again, result, stuck or --misere",
                          instance.outline().name));
}

// Never builds the whole sum that a move leads to. Gives nothing if a part can repeat.
std::optional<std::vector<std::string>> WinningMovesOfSum(GameInstance& instance,
                                                          PositionView sum) {
  std::vector<std::string> labels;
  GrundyTable& grundy = instance.grundy();
  uint32_t total = 0;
  try {
    total = grundy.Of(sum);
  } catch (const Repetition&) {
    return std::nullopt;
  }
  if (total == 0) return labels;
  const auto referee = instance.game().part_game()->NewReferee(instance.budget());
  size_t number = 0;
  ForEachPart(sum, [&](PositionView part) {
    ++number;
    const uint32_t wanted = grundy.OfPart(part) ^ total;
    referee->Moves(part, [&](const MoveView& move) {
      if (grundy.Of(move.target) == wanted) labels.push_back(LabelInSum(sum, number, move.label()));
      return true;
    });
  });
  return labels;
}

std::vector<std::string> WinningMoves(GameInstance& instance, Walk& walk) {
  if (instance.game().part_game() != nullptr && instance.traits().last_move_wins) {
    if (auto labels = walk.Explained([&] { return WinningMovesOfSum(instance, walk.position()); }))
      return *labels;
  }
  std::vector<std::string> legal = walk.LegalMoves();
  if (legal.empty()) return legal;
  walk.PrepareChildren();
  const Integer lead = walk.turn() == 0 ? walk.margin() : -walk.margin();
  Solver& solver = instance.solver(Goal::kValue);
  std::vector<std::string> labels;
  size_t index = 0;
  walk.Explained([&] {
    FindMove(instance.referee(), walk.position(), instance.budget(),
             [&](PositionView target, const Integer& points, bool again) {
               if (lead + ValueOfMove(solver.Solve(target), points, again).score > 0) {
                 labels.push_back(std::move(legal[index]));
               }
               ++index;
               return false;
             });
  });
  return labels;
}

template <bool kAreInts>
Datum Wins(GameInstance& instance, Walk& walk) {
  std::vector<Datum> items;
  for (std::string& label : WinningMoves(instance, walk)) {
    items.push_back(kAreInts ? Datum::Int(*Integer::Parse(label)) : Datum::Text(std::move(label)));
  }
  return Datum::Collection(Kind::kList, std::move(items));
}

Datum OutcomeClassOf(GameInstance& instance, Walk& walk) {
  constexpr std::array kNames = {"LEFT", "RIGHT", "NEXT", "PREVIOUS"};
  const Form form = FormOf(instance, walk);
  return Datum::Text(
      kNames.at(static_cast<size_t>(instance.plan().partisan().forms().OutcomeOf(form))));
}

Datum ValueText(GameInstance& instance, Walk& walk) {
  const Form form = FormOf(instance, walk);
  std::optional<std::string> text = WriteForm(instance.plan().partisan().forms(), form);
  if (!text) throw Error(Reason::kLimitPassed, kValueIsTooLong);
  return Datum::Text(*std::move(text));
}

template <bool kIsMean>
Datum OfThermograph(GameInstance& instance, Walk& walk) {
  const Form form = FormOf(instance, walk);
  const Thermograph& graph = instance.plan().partisan().thermographs().Of(form);
  return Datum::Fraction(kIsMean ? graph.mean() : graph.temperature);
}

}  // namespace

Datum WinnerDatum(int64_t lead) {
  constexpr std::array kNames = {"SECOND", "DRAW", "FIRST"};
  return {.kind = Kind::kOutcome, .text = kNames.at(SignOfCode(lead) + 1)};
}

std::vector<CellResult> CellResults(bool int_labels) {
  return {
      {"winner", {Kind::kOutcome}, WhoWins, nullptr, Measure::kWinner},
      {"score", {}, Score, nullptr, Measure::kScore},
      {"distance", {}, Distance, nullptr, Measure::kDistance},
      {"positions", {}, Positions},
      {"games", {}, Games},
      {"grundy", {}, Grundy, nullptr, Measure::kGrundy},
      {"wins", DatumType::ListOf({int_labels ? Kind::kInt : Kind::kText}),
       int_labels ? Wins<true> : Wins<false>},
      {"seconds", {Kind::kMillionths}, nullptr, &CellCost::microseconds},
      {"microseconds", {}, nullptr, &CellCost::microseconds},
      {"visited", {}, nullptr, &CellCost::visited},
      {.name = "outcome", .type = {Kind::kText}, .solve = OutcomeClassOf, .has_bare_name = false},
      {.name = "value", .type = {Kind::kText}, .solve = ValueText, .has_bare_name = false},
      {.name = "mean", .type = {Kind::kAny}, .solve = OfThermograph<true>, .has_bare_name = false},
      {.name = "temperature",
       .type = {Kind::kAny},
       .solve = OfThermograph<false>,
       .has_bare_name = false},
  };
}

}  // namespace zermelo
