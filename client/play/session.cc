#include "client/play/session.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "client/arguments/suggest.h"
#include "client/error.h"
#include "client/json.h"
#include "client/play/adviser.h"
#include "client/play/prompt.h"
#include "client/terminal.h"
#include "client/text/answers.h"
#include "client/text/verdicts.h"
#include "client/text/words.h"

namespace zermelo::client {
namespace {

constexpr size_t kMostMovesUnasked = 100;
constexpr std::string_view kHelp =
    "Type a move, or hint, undo, moves or quit. Write /quit if a move has that name.\n";

std::string MovesText(std::span<const std::string> moves, size_t most) {
  const size_t shown = std::min(moves.size(), most);
  std::string text = fmt::format("Moves: {}", fmt::join(moves.first(shown), " "));
  if (shown < moves.size())
    text += fmt::format(" ... (`moves` lists all {})", Grouped(moves.size()));
  return Wrap(text);
}

class Session {
 public:
  Session(const Command& command, Connection& connection)
      : command_(command), adviser_(command, connection), user_(command.side) {}

  void Run() {
    view_ = adviser_.Look(moves_);
    if (user_ == v1::PLAYER_UNSPECIFIED) user_ = view_.subject().turn();
    Say(fmt::format("{}You are the {} player. {}", Heading(command_.query, view_.subject()),
                    PlayerName(user_), kHelp));
    for (;; view_ = adviser_.Look(moves_)) {
      ShowPosition();
      if (view_.look().has_winner()) break;
      if (view_.subject().turn() != user_) {
        MoveForZermelo();
      } else if (!MoveForUser()) {
        return;
      }
    }
    const v1::Winner winner = view_.look().winner();
    const bool user_won = (winner == v1::WINNER_FIRST) == (user_ == v1::PLAYER_FIRST);
    const char* comment = user_won ? " You win." : " You lose.";
    Say(fmt::format("{}.{}\n", VerdictSentence(Verdict::Of(view_.look())),
                    winner == v1::WINNER_DRAW ? "" : comment));
  }

 private:
  // With --json, the server's answers are the output.
  void Say(const std::string& text) const {
    if (!command_.json) PrintText(text);
  }

  void ShowPosition() const {
    if (command_.json) PrintJson(JsonLine(view_));
    Say('\n' + Indent(view_.subject().start()));
    const v1::LookResult& look = view_.look();
    if (look.has_first_total() && (look.first_total() != "0" || look.second_total() != "0")) {
      Say(fmt::format("Points: first {}, second {}\n", Grouped(look.first_total()),
                      Grouped(look.second_total())));
    }
  }

  v1::EvaluateResult Evaluate() {
    const v1::Result result = adviser_.Evaluate(moves_, view_.subject().scored());
    if (command_.json) PrintJson(JsonLine(result));
    return result.evaluate();
  }

  void MoveForZermelo() {
    moves_.push_back(Evaluate().best_move());
    Say(fmt::format("Zermelo plays {}.\n", moves_.back()));
  }

  // Returns false to stop, and true once the position has changed.
  bool MoveForUser() {
    const std::vector<std::string> legal(view_.look().moves().begin(), view_.look().moves().end());
    std::vector<std::string> words = legal;
    words.insert(words.end(), {"hint", "undo", "moves", "help", "quit"});
    Say(MovesText(legal, kMostMovesUnasked));
    while (const auto line = Ask(command_.json ? "" : "Your move> ", words)) {
      std::string typed(absl::StripAsciiWhitespace(*line));
      if (std::ranges::count(legal, typed) > 0) {
        users_turns_.push_back(moves_.size());
        moves_.push_back(typed);
        return true;
      }
      if (typed.starts_with('/')) typed.erase(0, 1);
      if (typed == "quit") return false;
      if (typed == "undo" && !users_turns_.empty()) {
        moves_.resize(users_turns_.back());
        users_turns_.pop_back();
        return true;
      }
      Reply(typed, legal, words);
    }
    Say("\n");
    return false;
  }

  // To whatever leaves the position as it is.
  void Reply(const std::string& typed, const std::vector<std::string>& legal,
             const std::vector<std::string>& words) {
    if (typed == "hint") {
      Hint();
    } else if (typed == "moves") {
      Say(MovesText(legal, legal.size()));
    } else if (typed == "help" || typed == "?") {
      Say(std::string(kHelp));
    } else if (typed == "undo") {
      PrintNotice("You have no move to take back.");
    } else if (typed.size() > 3 && words.size() <= kMostMovesUnasked) {
      PrintNotice(
          fmt::format("'{}' is not a legal move; {}", Shorten(typed, 40), Suggest(typed, words)));
    } else if (!typed.empty()) {  // Short words are all near one another.
      PrintNotice(fmt::format("'{}' is not a legal move.", Shorten(typed, 40)));
      Say(MovesText(legal, kMostMovesUnasked));
    }
  }

  void Hint() {
    try {
      const v1::EvaluateResult best = Evaluate();
      Say(fmt::format("Play {}. With best play: {}.\n", best.best_move(),
                      OutcomeText(Verdict::Of(best))));
    } catch (const Error& error) {
      if (error.status() != Exit::kOutOfBudget) throw;
      PrintNotice(fmt::format("No hint: {}.", error.what()));
    }
  }

  const Command& command_;
  Adviser adviser_;
  v1::Player user_;
  v1::Result view_;
  std::vector<std::string> moves_;
  std::vector<size_t> users_turns_;  // Where in moves_ the user's are.
};

}  // namespace

void Play(const Command& command, Connection& connection) { Session(command, connection).Run(); }

}  // namespace zermelo::client
