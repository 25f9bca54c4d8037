#include "client/text/value.h"

#include <fmt/core.h>

#include "client/text/words.h"

namespace zermelo::client {
namespace {

constexpr size_t kLongestValue = 300;

const char* WinnerSentence(v1::Outcome outcome) {
  if (outcome == v1::OUTCOME_LEFT) return "Left (the first player) wins, whoever moves first.";
  if (outcome == v1::OUTCOME_RIGHT) return "Right (the second player) wins, whoever moves first.";
  return outcome == v1::OUTCOME_NEXT ? "Whoever moves first wins." : "Whoever moves first loses.";
}

// "3/2 moves for Right".
std::string LeadText(const std::string& number) {
  const bool is_rights = number.starts_with('-');
  const std::string size = Shorten(number.substr(is_rights ? 1 : 0), 60);
  if (size == "0") return "nothing to either";
  return fmt::format("{} {} to {}", size, size == "1" ? "move" : "moves",
                     is_rights ? "Right" : "Left");
}

std::string Explanation(const v1::ValueResult& result) {
  const std::string& value = result.value();
  if (value == "0") return "It changes nothing in a sum with other games.";
  if (result.temperature().starts_with('-')) {
    return fmt::format("It is a number: it is worth {}, and neither player wants to move in it.",
                       LeadText(result.mean()));
  }
  if (value.starts_with('*')) {
    return fmt::format("It is a nimber: it plays like a Nim heap of {}.",
                       value == "*" ? "1" : value.substr(1));
  }
  if (result.temperature() != "0") {
    return fmt::format(
        "It is hot: it is worth {} on average, and a move in it gains about {}. Play stops at {} "
        "if Left begins, and at {} if Right does.",
        LeadText(result.mean()), result.temperature(), result.left_stop(), result.right_stop());
  }
  if (result.mean() == "0")
    return "It is infinitesimal: it is nearer 0 than any other number, so it decides a sum only "
           "when the rest is balanced.";
  return fmt::format(
      "It is a number and an infinitesimal: it is worth {}, but for who gets the last move.",
      LeadText(result.mean()));
}

}  // namespace

std::string ValueText(const v1::ValueResult& result) {
  std::string text;
  if (result.value().size() > kLongestValue) {
    text = fmt::format("Value: {}\nThat is shortened from {}, which --json gives whole.\n",
                       Shorten(result.value(), kLongestValue),
                       Counted(result.value().size(), "character"));
  } else if (result.has_value()) {
    text = fmt::format("Value: {}\n", result.value());
  }
  return text + fmt::format("{}\n{}Mean {}, temperature {}.\n", WinnerSentence(result.outcome()),
                            Wrap(Explanation(result)), Shorten(result.mean(), 60),
                            Shorten(result.temperature(), 60));
}

}  // namespace zermelo::client
