#include "core/base/known.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/text.h"

namespace zermelo {
namespace {

using Facts = std::vector<std::string>;

constexpr std::array kPlayerNames = {"the first player", "the second player"};

std::string WithinText(uint64_t plies) {
  if (plies == Known::kNever) return "";
  return fmt::format(" within {} move{}", plies, plies == 1 ? "" : "s");
}

void AddWinner(const Known& known, Facts& facts) {
  const auto [first, second] = known.no_win_within;
  if (known.sign == 0) {
    facts.emplace_back("the game is a draw");
  } else if (known.sign) {
    const size_t winner = *known.sign > 0 ? 0 : 1;
    const uint64_t plies = known.no_win_within.at(winner);
    facts.push_back(fmt::format("{} wins{}", kPlayerNames.at(winner),
                                plies > 0 ? ", but not" + WithinText(plies) : ""));
  } else if (first == second && first > 0) {
    facts.push_back("neither player can force a win" + WithinText(first));
  } else {
    for (size_t player = 0; player < 2; ++player) {
      const uint64_t plies = known.no_win_within.at(player);
      if (plies == 0) continue;
      facts.push_back(
          fmt::format("{} cannot force a win{}", kPlayerNames.at(player), WithinText(plies)));
    }
  }
}

void AddScore(const Known& known, Facts& facts) {
  constexpr size_t kMostDigits = 60;
  const auto text = [](const Integer& score) { return CutShort(score.ToString(), kMostDigits); };
  const std::optional<Integer>& low = known.score_at_least;
  const std::optional<Integer>& high = known.score_at_most;
  if (!low && !high) return;
  std::string bounds = low ? "at least " + text(*low) : "at most " + text(*high);
  if (low && high) {
    bounds = low == high ? text(*low) : fmt::format("from {} to {}", text(*low), text(*high));
  }
  facts.push_back("the first player's total less the second's is " + bounds);
}

void AddMoves(const Known& known, int outcome, const char* verb, Facts& facts) {
  constexpr size_t kMostShown = 12;
  constexpr size_t kLongestLabel = 40;
  std::vector<std::string> labels;
  for (const Known::Move& move : known.moves) {
    if (known.OutcomeOf(move) == outcome) labels.push_back(CutShort(move.label, kLongestLabel));
  }
  if (labels.size() == 1) facts.push_back(fmt::format("the move {} {}s", labels[0], verb));
  if (labels.size() <= 1) return;
  const size_t shown = std::min(labels.size(), kMostShown);
  facts.push_back(
      fmt::format("the moves {}{} {}",
                  fmt::join(labels.begin(), labels.begin() + static_cast<int>(shown), ", "),
                  shown < labels.size() ? " and more" : "", verb));
}

}  // namespace

std::string Known::Text() const {
  Facts facts;
  AddWinner(*this, facts);
  AddScore(*this, facts);
  AddMoves(*this, 1, "win", facts);
  AddMoves(*this, 0, "draw", facts);
  AddMoves(*this, -1, "lose", facts);
  return facts.empty() ? "" : fmt::format("Proved so far: {}.", fmt::join(facts, "; "));
}

std::string Known::AppendedTo(const std::string& message) const {
  const std::string text = Text();
  return text.empty() ? message : message + '\n' + text;
}

}  // namespace zermelo
