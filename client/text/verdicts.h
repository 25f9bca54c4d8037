#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "zermelo/v1/result.pb.h"

namespace zermelo::client {

// The fields that every message with a verdict has.
struct Verdict {
  template <typename Message>
  static Verdict Of(const Message& message) {
    Verdict verdict{message.winner()};
    if (message.has_score()) verdict.score = message.score();
    if constexpr (requires { message.distance(); }) {
      if (message.has_distance()) verdict.distance = message.distance();
    }
    if constexpr (requires { message.repeats(); }) {
      verdict.is_repetition = verdict.winner == v1::WINNER_UNSPECIFIED && message.repeats();
    }
    return verdict;
  }

  // The score without its sign. Requires a score.
  std::string margin() const { return score->substr(score->starts_with('-') ? 1 : 0); }

  bool operator==(const Verdict&) const = default;

  v1::Winner winner = v1::WINNER_UNSPECIFIED;  // It stays so if the verdict is unknown.
  std::optional<std::string> score;
  std::optional<uint32_t> distance;
  bool is_repetition = false;  // A game that was played has no winner for that reason.
};

// "first" or "second".
std::string PlayerName(v1::Player player);

// For a table: "second wins by 157", "first wins in 19 moves", "draw", "unknown".
std::string OutcomeText(const Verdict& verdict);

// For a headline, without its full stop: "The second player wins by 157 points".
std::string VerdictSentence(const Verdict& verdict);

// The same, with "with best play" where that is known, and with its full stop.
std::string BestPlaySentence(const Verdict& verdict);

}  // namespace zermelo::client
