#include "core/query/walk.h"

#include <fmt/core.h>

#include <algorithm>
#include <string_view>
#include <utility>

#include "absl/strings/ascii.h"
#include "core/base/text.h"
#include "core/game/fault.h"
#include "core/query/proof_reporter.h"

namespace zermelo {
namespace {

size_t BytesToCount(const Position& key) { return 2 * (sizeof(Position) + key.size() * 8); }

constexpr std::string_view kBlanks = " \t";

std::string_view Trimmed(std::string_view text) {
  const absl::string_view rest = absl::StripAsciiWhitespace({text.data(), text.size()});
  return {rest.data(), rest.size()};
}

// The index of the longest label that, once trimmed, is the first words of `text`, which is
// trimmed.
std::optional<size_t> LongestLeadingMove(std::string_view text,
                                         std::span<const std::string> legal) {
  std::optional<size_t> found;
  size_t longest = 0;
  for (size_t i = 0; i < legal.size(); ++i) {
    const std::string_view label = Trimmed(legal[i]);
    if ((found && label.size() <= longest) || !text.starts_with(label)) continue;
    if (label.size() < text.size() && !absl::ascii_isblank(text[label.size()])) continue;
    found = i;
    longest = label.size();
  }
  return found;
}

// A solver that names no engine has answered from what it knew already.
void NoteLookUp(Progress& progress) {
  if (*progress.engine() == '\0') progress.NoteEngine("stored values");
}

}  // namespace

Walk::Walk(GameInstance& instance, PositionView start, Goal goal)
    : instance_(instance),
      goal_(goal),
      path_(instance.budget()),
      labels_(instance.budget()),
      charge_(instance.budget()) {
  path_.Add(start, 0);
}

void Walk::Restart(PositionView start) {
  occurrences_.clear();
  counted_ = 0;
  charge_.Clear();
  path_.Truncate(0);
  path_.Add(start, 0);
}

int Walk::CountOccurrences() {
  if (instance_.traits().always_ends) return 1;
  for (; counted_ < path_.size(); ++counted_) {
    Position key = KeyAt(counted_);
    charge_.Add(BytesToCount(key));
    ++occurrences_[std::move(key)];
  }
  return occurrences_[KeyAt(plies())];
}

int Walk::occurrences() {
  const int count = CountOccurrences();
  if (count > 1 && instance_.traits().scored) CheckCycle();
  return count;
}

// Of a scored game whose position has stood before.
void Walk::CheckCycle() {
  const Position key = KeyAt(plies());
  bool has_points = false;
  size_t first = plies();
  do {
    has_points = has_points || path_.points(first) != 0;
  } while (KeyAt(--first) != key);
  if (has_points) {
    std::vector<Position> path;
    for (size_t ply = first; ply < path_.size(); ++ply) path.push_back(KeyAt(ply));
    throw Explain(Repetition(kCycleCarriesPoints, std::move(path)), instance_, path_.At(first),
                  labels().first(first));
  }
  instance_.plan().widening(goal_).NoteCycle();
  if (std::exchange(has_moved_unaware_of_cycle_, false)) throw BestMovesWentRound();
}

void Walk::MarkRoot() {
  // A best move asked for after a repetition must make progress.
  if (instance_.traits().scored && plies() > 1) {
    root_ = counted_ = 0;
    CountOccurrences();
    if (occurrences_.size() < counted_) instance_.plan().widening(goal_).NoteCycle();
    for (const auto& [key, count] : std::exchange(occurrences_, {}))
      charge_.Remove(BytesToCount(key));
  }
  root_ = counted_ = plies();
}

bool Walk::IsUnknown() {
  return Explained([&] { return instance_.referee().IsUnknown(position()); });
}

std::optional<Verdict> Walk::Ending() {
  const std::optional<Integer> outcome = Outcome();
  if (!outcome) return std::nullopt;
  Value value = {.score = *outcome};
  if (goal_ == Goal::kFastest && !instance_.traits().scored && *outcome != kDraw)
    value.distance = 0;
  return VerdictFor(value);
}

std::vector<std::string> Walk::LegalMoves() {
  std::vector<std::string> labels;
  MemoryCharge charge(instance_.budget());
  Explained([&] {
    if (IsUnknown() || instance_.referee().Result(position())) return;
    instance_.referee().Moves(position(), [&](const MoveView& move) {
      labels.push_back(move.label());
      charge.Add(sizeof(std::string) + labels.back().size());
      return true;
    });
  });
  return labels;
}

std::string Walk::LabelOf(size_t index) { return instance_.referee().LabelOf(position(), index); }

std::string Walk::Show() {
  return Explained([&] { return instance_.referee().Show(position()); });
}

Step Walk::LastStep() {
  return depth() == 0 ? Step{.position = Show(), .packed = CopyOf(position())} : StepTo(plies());
}

void Walk::Advance(size_t index) {
  std::optional<Move> found;
  Explained([&] {
    instance_.referee().MovesFrom(position(), index, [&](const MoveView& move) {
      found = {CopyOf(move.target), move.points, move.label()};
      return false;
    });
  });
  Make(std::move(found).value());
}

void Walk::Make(Move move) {
  instance_.budget().Poll();
  const int mover = turn();
  charge_.Add(move.label.size());
  labels_.push_back(std::move(move.label));
  path_.Add(move.target, move.points);
  totals_.at(mover) += move.points;
}

void Walk::Play(const std::string& moves) {
  std::vector<std::string> legal = LegalMoves();
  if (const auto found = std::ranges::find(legal, moves); found != legal.end()) {
    Advance(found - legal.begin());
    return;
  }
  for (std::string_view rest = Trimmed(moves);; legal = LegalMoves()) {
    const std::optional<size_t> index = LongestLeadingMove(rest, legal);
    if (!index) RefuseMove(rest, legal);
    Advance(*index);
    rest.remove_prefix(Trimmed(legal[*index]).size());
    rest = Trimmed(rest);
    if (rest.empty()) return;
  }
}

void Walk::RefuseMove(std::string_view moves, std::span<const std::string> legal) {
  const bool are_words = std::ranges::all_of(legal, [](const std::string& move) {
    return move.find_first_of(kBlanks) == std::string::npos;
  });
  const std::string_view label = are_words ? moves.substr(0, moves.find_first_of(kBlanks)) : moves;
  const std::string where = plies() == 0 ? "at the start" : "after " + JoinMoves(labels_);
  if (legal.empty()) {
    const char* why = IsUnknown() ? "the rules give UNKNOWN" : "the game is over";
    throw Error(Reason::kBadMove,
                fmt::format("{} cannot be played: {} {}", Quote(label), why, where));
  }
  throw Error(Reason::kBadMove,
              fmt::format("{} is not a legal move {}{}\nThe legal moves: {}", Quote(label), where,
                          label.size() > 2 ? DidYouMean(label, legal) : "", JoinWords(legal)));
}

void Walk::Undo() {
  const size_t last = plies();
  if (counted_ > last) {
    const auto entry = occurrences_.find(KeyAt(--counted_));
    charge_.Remove(BytesToCount(entry->first));
    if (--entry->second == 0) occurrences_.erase(entry);
  }
  totals_.at(path_.turn(last - 1)) += -path_.points(last);
  path_.Truncate(last);
  charge_.Remove(labels_.back().size());
  labels_.pop_back();
}

void Walk::Rewind() {
  while (depth() > 0) Undo();
}

void Walk::Traverse(absl::FunctionRef<Next()> arrive) {
  MoveStack forks(instance_.referee(), instance_.budget());
  const size_t top = plies();
  for (Next next = arrive(); next != Next::kStop; next = arrive()) {
    forks.Push(next == Next::kDescend);
    if (next == Next::kDescendByBestMove) {
      Advance(BestMove());
      continue;
    }
    std::optional<Move> move;
    while (!(move = Explained([&] { return forks.Next(position()); }))) {
      if (plies() == top) return;
      forks.Pop();
      Undo();
    }
    Make(*std::move(move));
  }
}

void Walk::ForEachMove(absl::FunctionRef<void()> visit) {
  if (IsUnknown() || Outcome()) return;
  const size_t top = plies();
  Traverse([&] {
    if (plies() == top) return Next::kDescend;
    visit();
    return Next::kSkip;
  });
}

Verdict Walk::Judge(Goal goal) {
  const Value value = Explained([&] { return instance_.solver(goal).Solve(position()); });
  NoteLookUp(instance_.budget().progress());
  return VerdictFor(value);
}

Verdict Walk::JudgeAndReport() {
  ProofReporter reporter(instance_, position(), margin());
  const Value value =
      Explained([&] { return instance_.solver(goal_).SolveWithListener(position(), reporter); });
  reporter.OnValue(value);
  NoteLookUp(instance_.budget().progress());
  return VerdictFor(value);
}

size_t Walk::BestMove() {
  if (instance_.traits().scored && !instance_.plan().widening(goal_).knows_of_cycle()) {
    has_moved_unaware_of_cycle_ = true;
  }
  const size_t index = Explained([&] { return instance_.solver(goal_).BestMove(position()); });
  NoteLookUp(instance_.budget().progress());
  return index;
}

void Walk::PrepareChildren() {
  Explained([&] { instance_.solver(goal_).PrepareChildren(position()); });
}

Line Walk::LineFromRoot(size_t steps) {
  Line line = {.moves = {labels_.begin() + static_cast<ptrdiff_t>(root_), labels_.end()}};
  for (size_t ply = root_; ply < plies() && ply - root_ < steps; ++ply) {
    instance_.budget().Poll();
    line.steps.push_back(StepTo(ply + 1));
    charge_.Add(sizeof(Step) + line.steps.back().position.size() +
                line.steps.back().packed.size() * sizeof(uint64_t));
  }
  line.end = Show();
  line.packed_end = CopyOf(position());
  line.is_unknown = IsUnknown();
  const std::optional<Integer> outcome = Outcome();
  line.repeats = !outcome && !line.is_unknown;
  if (instance_.traits().scored) {
    std::array<Integer, 2> totals = totals_;
    if (outcome) {
      const std::array<Integer, 2> points = FinalPoints(*outcome);
      totals[0] += points[0];
      totals[1] += points[1];
    }
    line.first_total = totals[0];
    line.second_total = totals[1];
  }
  return line;
}

std::optional<Verdict> Walk::ScoreSoFar() const {
  if (!instance_.traits().scored) return std::nullopt;
  return VerdictFor({.score = 0});
}

Verdict Walk::VerdictFor(const Value& value) const {
  Verdict verdict;
  const Integer final_margin = MarginWith(value.score);
  if (final_margin != 0) verdict.winner = final_margin > 0 ? Winner::kFirst : Winner::kSecond;
  if (instance_.traits().scored) verdict.score = final_margin;
  if (value.distance) verdict.distance = *value.distance + static_cast<int64_t>(depth());
  return verdict;
}

Integer Walk::MarginWith(const Integer& movers_gain) const {
  return turn() == 0 ? margin() + movers_gain : margin() - movers_gain;
}

std::optional<Integer> Walk::Outcome() {
  if (IsUnknown()) return std::nullopt;
  return Explained([&] { return instance_.referee().Ending(position()); });
}

std::array<Integer, 2> Walk::FinalPoints(const Integer& outcome) {
  if (auto both = Explained([&] { return instance_.referee().FinalPoints(position()); })) {
    return *std::move(both);
  }
  std::array<Integer, 2> points;
  points.at(outcome > 0 ? turn() : 1 - turn()) = outcome > 0 ? outcome : -outcome;
  return points;
}

Step Walk::StepTo(size_t ply) {
  try {
    const Position packed = path_.At(ply);
    return {path_.turn(ply - 1), labels_[ply - 1], path_.points(ply),
            instance_.referee().Show(packed), packed};
  } catch (const Error& error) {
    if (error.ran_out()) throw;
    throw Explain(error, instance_, path_.At(ply), labels().first(ply));
  }
}

Position Walk::KeyAt(size_t ply) {
  Position key = ply == plies() ? CopyOf(position()) : path_.At(ply);
  if (instance_.traits().has_symmetry) Explained([&] { instance_.referee().Canonicalize(key); });
  return key;
}

}  // namespace zermelo
