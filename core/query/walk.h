#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "core/game/fault.h"
#include "core/query/explain.h"
#include "core/query/game_instance.h"
#include "core/query/move_stack.h"
#include "core/query/position_path.h"
#include "core/query/verdict.h"

namespace zermelo {

// A scored game has come back to a position, which its solver did not expect. The best moves so far
// may have put off the points for ever. Those from now on will not, so the question must start
// again.
struct BestMovesWentRound {};

// Gives what `answer` does, which must start from the root. See BestMovesWentRound.
template <typename Answer>
auto MindingCycles(Answer answer) {
  try {
    return answer();
  } catch (const BestMovesWentRound&) {
    return answer();
  }
}

// A game in progress, which can go forward and back. Queries reach the rules and the solver through
// it, so that any failure of the rules comes with the position and the moves that lead there.
class Walk {
 public:
  // Roughly what each move played costs.
  static constexpr size_t kBytesPerPly = 160;

  Walk(GameInstance& instance, PositionView start, Goal goal);

  // Begins another game, more cheaply than a new Walk would. No move may have been played.
  void Restart(PositionView start);

  // Makes this the position that the question is about: lines, distances and repetitions count from
  // it.
  void MarkRoot();
  void Rewind();

  PositionView position() const { return path_.back(); }
  Position position_at(size_t ply) const { return path_.At(ply); }
  int turn() const { return TurnOf(position()); }
  size_t plies() const { return labels_.size(); }
  size_t depth() const { return plies() - root_; }
  std::span<const std::string> labels() const { return labels_; }
  // The first player's total minus the second's, so far.
  Integer margin() const { return totals_[0] - totals_[1]; }
  // The verdict if no more points are won, in a scored game.
  std::optional<Verdict> ScoreSoFar() const;
  // How often the position, or one symmetric to it, has stood since the root: 1 if it is new.
  // Throws Error if points were won on that cycle, and may throw BestMovesWentRound.
  int occurrences();

  // Whether the rules give UNKNOWN here. Then there is no move, and no Ending either.
  bool IsUnknown();
  // The verdict if the game is over. Its distance, if the goal gives it one, is from the root.
  std::optional<Verdict> Ending();
  // The labels of the moves, which are none if the game is over.
  std::vector<std::string> LegalMoves();
  std::string LabelOf(size_t index);
  std::string Show();
  // The move that led here, which is empty at the root, and the position.
  Step LastStep();

  // There must be a move with that index. It makes those before it too, so do not loop over them.
  void Advance(size_t index);
  // Plays the move with this label, or else with this label once both are trimmed. Failing that, it
  // is several moves between spaces or tabs, and each is the longest run of words that is legal.
  // Throws Error, with the legal moves, if there is no such move.
  void Play(const std::string& moves);
  void Undo();

  // Goes through the game tree below here, depth first, calling `arrive` at each position. It may
  // descend only where the game is not over, or unknown.
  enum class Next { kDescend, kDescendByBestMove, kSkip, kStop };
  void Traverse(absl::FunctionRef<Next()> arrive);
  // Plays each legal move in turn, and calls `visit`, which must leave the walk where it found it.
  void ForEachMove(absl::FunctionRef<void()> visit);

  // With best play from here. These throw Error if that depends on UNKNOWN.
  Verdict Judge() { return Judge(goal_); }
  Verdict Judge(Goal goal);
  std::optional<Verdict> JudgeIfKnown() {
    return IfKnown([&] { return Judge(); });
  }
  // As Judge, posting what is proved along the way to the budget's progress.
  Verdict JudgeAndReport();
  // See Solver. The game must not be over.
  size_t BestMove();
  void PrepareChildren();

  // The moves since the root, with the first `steps` of them in detail.
  Line LineFromRoot(size_t steps);

  // Runs `work`, which starts from position(), and explains any failure of the rules in it.
  template <typename Work>
  auto Explained(Work work) {
    try {
      return work();
    } catch (const Error& error) {
      const bool has_way = dynamic_cast<const Fault*>(&error) != nullptr;
      if (error.ran_out() || (error.reason() == Reason::kUnknownOutcome && !has_way)) throw;
      throw Explain(error, instance_, position(), labels_);
    }
  }

 private:
  int CountOccurrences();
  void CheckCycle();
  void Make(Move move);
  [[noreturn]] void RefuseMove(std::string_view moves, std::span<const std::string> legal);
  Verdict VerdictFor(const Value& value) const;
  Integer MarginWith(const Integer& movers_gain) const;
  std::optional<Integer> Outcome();
  // What the end of a scored game, which has this outcome, adds to each total.
  std::array<Integer, 2> FinalPoints(const Integer& outcome);
  Position KeyAt(size_t ply);
  Step StepTo(size_t ply);

  GameInstance& instance_;
  Goal goal_;
  PositionPath path_;  // The start, and then each move's target.
  ChargedVector<std::string> labels_;
  std::array<Integer, 2> totals_;
  absl::flat_hash_map<Position, int> occurrences_;  // Of path_[root_..counted_).
  size_t root_ = 0;
  size_t counted_ = 0;
  bool has_moved_unaware_of_cycle_ = false;
  MemoryCharge charge_;
};

}  // namespace zermelo
