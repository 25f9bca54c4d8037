#include "client/text/verdicts.h"

#include <fmt/core.h>

#include "client/text/words.h"

namespace zermelo::client {
namespace {

std::string WinnerName(const Verdict& verdict) {
  return verdict.winner == v1::WINNER_FIRST ? "first" : "second";
}

std::string DistanceText(const Verdict& verdict) {
  return verdict.distance ? " in " + Counted(*verdict.distance, "move") : "";
}

}  // namespace

std::string PlayerName(v1::Player player) {
  return player == v1::PLAYER_FIRST ? "first" : "second";
}

std::string OutcomeText(const Verdict& verdict) {
  if (verdict.winner == v1::WINNER_UNSPECIFIED)
    return verdict.is_repetition ? "repeats" : "unknown";
  if (verdict.winner == v1::WINNER_DRAW) return "draw";
  return fmt::format("{} wins{}", WinnerName(verdict),
                     verdict.score ? " by " + Grouped(verdict.margin()) : DistanceText(verdict));
}

std::string VerdictSentence(const Verdict& verdict) {
  if (verdict.is_repetition) return "The game stops as its positions repeat";
  if (verdict.winner == v1::WINNER_UNSPECIFIED) return "Who wins is unknown";
  if (verdict.winner == v1::WINNER_DRAW) return "The game is a draw";
  return fmt::format(
      "The {} player wins{}", WinnerName(verdict),
      verdict.score ? " by " + Counted(verdict.margin(), "point") : DistanceText(verdict));
}

std::string BestPlaySentence(const Verdict& verdict) {
  return VerdictSentence(verdict) +
         (verdict.winner == v1::WINNER_UNSPECIFIED ? "." : " with best play.");
}

}  // namespace zermelo::client
