#include "client/play/session.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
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
constexpr size_t kWidth = 79;
constexpr std::array kCommands = {"hint", "analyze", "undo", "moves", "help", "quit"};
constexpr std::string_view kHelp = "Type a move, or hint, analyze, undo, moves or quit.\n";

void Warn(std::string_view text) {
  std::string lines = Wrap(text, kWidth);
  lines.pop_back();
  PrintNotice(lines);
}

std::string ForTheShell(const std::string& word) {
  const auto is_safe = [](char c) {
    return absl::ascii_isalnum(c) || std::string_view(",:/.+-_=").find(c) != std::string_view::npos;
  };
  if (std::ranges::all_of(word, is_safe)) return word;
  return '\'' + absl::StrReplaceAll(word, {{"'", R"('\'')"}}) + '\'';
}

std::string MovesText(std::span<const std::string> moves, size_t most) {
  const size_t shown = std::min(moves.size(), most);
  std::string text = fmt::format("Moves: {}", fmt::join(moves.first(shown), MoveSeparator(moves)));
  if (shown < moves.size())
    text += fmt::format(" ... (`moves` lists all {})", Grouped(moves.size()));
  return text;
}

// The label that it is, or else that it is once both are trimmed. It is null if there is none.
const std::string* FindTypedMove(std::span<const std::string> legal, const std::string& typed) {
  const auto trimmed = [](const std::string& text) { return absl::StripAsciiWhitespace(text); };
  auto found = std::ranges::find(legal, typed);
  if (found == legal.end()) found = std::ranges::find(legal, trimmed(typed), trimmed);
  return found == legal.end() ? nullptr : &*found;
}

Verdict WithoutDistance(const v1::EvaluateResult& result) {
  Verdict verdict = Verdict::Of(result);
  verdict.distance.reset();
  return verdict;
}

class Session {
 public:
  Session(const Command& command, Connection& connection)
      : command_(command), adviser_(command, connection), user_(command.side) {}

  void Run() {
    view_ = adviser_.Look(moves_);
    if (user_ == v1::PLAYER_UNSPECIFIED) user_ = view_.subject().turn();
    Say(Heading(command_.query, view_.subject()));
    Say(fmt::format("You are the {} player. {}", PlayerName(user_), kHelp));
    if (view_.subject().scored()) Say(kAimOfScoredGame);
    try {
      while (TakeTurn()) view_ = adviser_.Look(moves_);
    } catch (const Error& error) {
      if (error.status() != Exit::kOutOfBudget) throw;
      if (moves_.empty()) throw;
      throw Error(error.status(), fmt::format("{}\nTo resume, give a larger budget to: {}",
                                              error.what(), CommandToResume()));
    }
  }

 private:
  // With --json, the server's answers are the output.
  void Print(std::string_view text) const {
    if (!command_.json) PrintText(text);
  }
  void Say(std::string_view text) const { Print(Wrap(text, kWidth)); }

  // Returns false to stop.
  bool TakeTurn() {
    ShowPosition();
    if (view_.look().has_winner() || view_.look().unknown()) return EndOrUndo();
    if (view_.subject().turn() == user_) return MoveForUser();
    MoveForZermelo();
    return true;
  }

  bool EndOrUndo() {
    const v1::Winner winner = view_.look().winner();
    const bool user_won = (winner == v1::WINNER_FIRST) == (user_ == v1::PLAYER_FIRST);
    const char* comment = user_won ? " You win." : " You lose.";
    if (view_.look().unknown()) {
      Say("Here the rules give UNKNOWN, so play is not followed further.\n");
    } else {
      Say(fmt::format("{}.{}\n", VerdictSentence(Verdict::Of(view_.look())),
                      winner == v1::WINNER_DRAW ? "" : comment));
    }
    if (!IsInteractive() || command_.json || users_turns_.empty()) return false;
    const auto line = Ask("Type undo, or press Enter to leave> ", {"undo"});
    if (!line) Print("\n");
    if (!line || absl::StripAsciiWhitespace(*line) != "undo") return false;
    Undo();
    return true;
  }

  void Undo() {
    moves_.resize(users_turns_.back());
    users_turns_.pop_back();
    verdict_.reset();
  }

  // But for the server and the limits.
  std::string CommandToResume() const {
    const v1::Query& query = command_.query;
    std::vector<std::string> words = {"zermelo", "play", command_.game};
    for (const v1::Setting& setting : query.settings())
      words.push_back(setting.name() + '=' + setting.value());
    if (query.has_start())
      words.insert(words.end(),
                   {"--start", std::string(absl::StripAsciiWhitespace(JsonLine(query.start())))});
    if (query.misere()) words.emplace_back("--misere");
    if (query.fastest()) words.emplace_back("--fastest");
    std::vector<std::string> moves(query.after().begin(), query.after().end());
    moves.insert(moves.end(), moves_.begin(), moves_.end());
    words.insert(words.end(),
                 {"--as", PlayerName(user_), "--after", fmt::format("{}", fmt::join(moves, ","))});
    for (std::string& word : words) word = ForTheShell(word);
    return fmt::format("{}", fmt::join(words, " "));
  }

  // Each is said once, when it first applies.
  void SayCaveats(const v1::Result& result) {
    for (const std::string& caveat : Caveats(result)) {
      if (said_.insert(caveat).second) Say(caveat);
    }
  }

  void ShowPosition() {
    if (command_.json) PrintJson(JsonLine(view_));
    SayCaveats(view_);
    const std::string& position = view_.subject().start();
    const bool is_picture = position.find('\n') != std::string::npos;
    Print('\n' + Indent(is_picture ? position : Wrap(position, kWidth - 2)));
    const v1::LookResult& look = view_.look();
    if (look.has_first_total() && (look.first_total() != "0" || look.second_total() != "0")) {
      Say(fmt::format("Points: first {}, second {}\n", Grouped(look.first_total()),
                      Grouped(look.second_total())));
    }
  }

  v1::EvaluateResult Evaluate() {
    const v1::Result result = adviser_.Evaluate(moves_, view_.subject().scored());
    if (command_.json) PrintJson(JsonLine(result));
    if (result.evaluate().winner() != v1::WINNER_UNSPECIFIED) SayCaveats(result);
    return result.evaluate();
  }

  void MoveForZermelo() {
    const v1::EvaluateResult best = Evaluate();
    std::optional<Verdict> now;
    if (best.winner() != v1::WINNER_UNSPECIFIED) now = WithoutDistance(best);
    if (now && !command_.json) RemarkOnMistake(*now);
    verdict_ = now;
    verdict_at_ = moves_.size();
    moves_.push_back(best.best_move());
    Say(fmt::format("Zermelo plays {}.\n", moves_.back()));
  }

  // Zermelo's moves keep the verdict, so any change is the user's doing.
  void RemarkOnMistake(const Verdict& now) {
    if (users_turns_.empty() || users_turns_.back() + 1 != moves_.size()) return;
    const bool user_wins =
        now.winner == (user_ == v1::PLAYER_FIRST ? v1::WINNER_FIRST : v1::WINNER_SECOND);
    if (user_wins && !now.score) return;
    std::optional<Verdict> before = verdict_;
    if (!before || verdict_at_ + 2 != moves_.size()) {
      const auto result = adviser_.TryVerdict({moves_.begin(), moves_.end() - 1});
      if (!result) return;
      before = WithoutDistance(result->evaluate());
    }
    if (*before == now) return;
    Say(fmt::format("That was a mistake. With best play, before it: {}. Now: {}.\n",
                    OutcomeText(*before), OutcomeText(now)));
  }

  // Returns false to stop, and true once the position has changed.
  bool MoveForUser() {
    const std::vector<std::string> legal(view_.look().moves().begin(), view_.look().moves().end());
    std::vector<std::string> words = legal;
    words.insert(words.end(), kCommands.begin(), kCommands.end());
    Say(MovesText(legal, kMostMovesUnasked));
    for (const char* name : kCommands) {
      if (std::ranges::count(legal, name) == 0) continue;
      Say(fmt::format("Here {0} is a move; write /{0} for the command.", name));
    }
    while (const auto line = Ask(command_.json ? "" : "Your move> ", words)) {
      std::string typed(absl::StripAsciiWhitespace(*line));
      if (const std::string* move = FindTypedMove(legal, *line)) {
        users_turns_.push_back(moves_.size());
        moves_.push_back(*move);
        return true;
      }
      if (typed.starts_with('/')) typed.erase(0, 1);
      if (typed == "quit") {
        if (!moves_.empty()) Print(fmt::format("To resume: {}\n", CommandToResume()));
        return false;
      }
      if (typed == "undo" && !users_turns_.empty()) {
        Undo();
        return true;
      }
      Reply(typed, legal, words);
    }
    Print("\n");
    return false;
  }

  // To whatever leaves the position as it is.
  void Reply(const std::string& typed, const std::vector<std::string>& legal,
             const std::vector<std::string>& words) {
    if (typed == "hint") {
      Hint();
    } else if (typed == "analyze") {
      ListVerdicts();
    } else if (typed == "moves") {
      Say(MovesText(legal, legal.size()));
    } else if (typed == "help" || typed == "?") {
      Say(kHelp);
    } else if (typed == "undo") {
      PrintNotice("You have no move to take back.");
    } else if (typed.size() > 3 && words.size() <= kMostMovesUnasked) {
      Warn(fmt::format("'{}' is not a legal move; {}", Shorten(typed, 40), Suggest(typed, words)));
    } else if (!typed.empty()) {  // Short words are all near one another.
      PrintNotice(fmt::format("'{}' is not a legal move.", Shorten(typed, 40)));
      Say(MovesText(legal, kMostMovesUnasked));
    }
  }

  void Hint() {
    try {
      const v1::EvaluateResult best = Evaluate();
      Say(best.winner() == v1::WINNER_UNSPECIFIED
              ? fmt::format("Try {}. That is a best effort, with no proof.\n", best.best_move())
              : fmt::format("Play {}. With best play: {}.\n", best.best_move(),
                            OutcomeText(Verdict::Of(best))));
    } catch (const Error& error) {
      if (error.status() != Exit::kOutOfBudget) throw;
      Warn(fmt::format("No hint: {}.", error.what()));
    }
  }

  void ListVerdicts() {
    try {
      const v1::Result result = adviser_.Analyze(moves_);
      if (command_.json) PrintJson(JsonLine(result));
      Print(AnalyzeText(result.subject(), result.analyze()));
    } catch (const Error& error) {
      if (error.status() != Exit::kOutOfBudget) throw;
      Warn(fmt::format("No analysis: {}.", error.what()));
    }
  }

  const Command& command_;
  Adviser adviser_;
  v1::Player user_;
  v1::Result view_;
  std::vector<std::string> moves_;
  std::vector<size_t> users_turns_;  // Where in moves_ the user's are.
  std::set<std::string> said_;
  // Of the position where Zermelo last moved, which was after that many moves, if it was proved.
  std::optional<Verdict> verdict_;
  size_t verdict_at_ = 0;
};

}  // namespace

void Play(const Command& command, Connection& connection) { Session(command, connection).Run(); }

}  // namespace zermelo::client
