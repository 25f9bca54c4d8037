#include "core/query/analyze.h"

#include <algorithm>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "core/query/piece_execution.h"
#include "core/query/proof_reporter.h"

namespace zermelo {
namespace {

// Of the move that the walk has just made.
AnalyzedMove JudgeMove(Walk& walk, int opponent, bool gives_reply = true) {
  AnalyzedMove move = {.move = walk.labels().back(), .verdict = walk.JudgeIfKnown()};
  if (gives_reply && move.verdict && move.verdict->winner == WinnerOf(opponent) &&
      walk.turn() == opponent && !walk.Ending()) {
    move.reply = walk.LabelOf(walk.BestMove());
  }
  return move;
}

// The moves of an analysis as they are judged, with the progress that they make.
class Judged {
 public:
  Judged(Walk& walk, Budget& budget)
      : count_(walk.LegalMoves().size()),
        turn_(walk.turn()),
        progress_(budget.progress()),
        charge_(budget) {
    progress_.SetPhase("judging each move");
  }

  void Add(AnalyzedMove move) {
    if (move.verdict)
      progress_.AddKnown({.turn = turn_, .moves = {{move.move, SignOf(move.verdict->winner)}}});
    charge_.Add(2 * sizeof(move) + move.move.size() + (move.reply ? move.reply->size() : 0));
    moves_.push_back(std::move(move));
    progress_.SetFraction(static_cast<double>(moves_.size()) / static_cast<double>(count_));
  }

  size_t count() const { return count_; }
  std::vector<AnalyzedMove> Take() { return std::move(moves_); }

 private:
  size_t count_;
  int turn_;
  Progress& progress_;
  MemoryCharge charge_;
  std::vector<AnalyzedMove> moves_;
};

// The verdict after the best of the moves, of which there must be some, all known.
Verdict BestOf(const std::vector<AnalyzedMove>& moves, int turn) {
  const auto worth = [turn](const AnalyzedMove& move) {
    const Integer margin = move.verdict->score.value_or(SignOf(move.verdict->winner));
    const Integer gain = turn == 0 ? margin : -margin;
    return std::pair(gain, -gain.sign() * move.verdict->distance.value_or(0));
  };
  return *std::ranges::max_element(moves, {}, worth)->verdict;
}

int64_t MovesBefore(const Mark& mark) {
  return mark.empty() ? 0 : std::min(mark[0], kMarkEnd - 1) + 1;
}

// A move to a piece, unless there are very many.
class MoveSplitter final : public PieceSplitter {
 public:
  explicit MoveSplitter(size_t count) : count_(static_cast<int64_t>(count)) {}

  Mark Cut(const Piece& rest) override {
    constexpr int64_t kMostPieces = 256;
    const int64_t last = MovesBefore(rest.after) + (count_ - 1) / kMostPieces;
    return last + 1 < count_ ? std::min(rest.through, Mark{last, kMarkEnd}) : rest.through;
  }

 private:
  int64_t count_;
};

class AnalysisSolver final : public PieceSolver {
 public:
  AnalysisSolver(const Setup& setup, Budget& budget) : context_(setup, budget) {}

  PieceCost Solve(const Piece& piece, const std::atomic<bool>& /*others_idle*/,
                  PieceResultSink found) override {
    PieceResult result = {.piece = piece, .moves = context_.Checked([&] { return Judge(piece); })};
    result.tally.symmetry = context_.symmetry();
    result.tally.probable_primes = context_.budget().probable_primes();
    found(std::move(result));
    return {};
  }

 private:
  std::vector<AnalyzedMove> Judge(const Piece& piece) {
    Walk& walk = context_.Rewind();
    const int opponent = 1 - walk.turn();
    std::vector<AnalyzedMove> moves;
    int64_t index = 0;
    walk.ForEachMove([&] {
      if (index >= MovesBefore(piece.after) && index < MovesBefore(piece.through)) {
        moves.push_back(JudgeMove(walk, opponent));
      }
      ++index;
    });
    return moves;
  }

  QueryContext context_;
};

Analysis AnalyzeHere(QueryContext& context, bool gives_replies = true) {
  Walk& walk = context.Rewind();
  context.budget().progress().SetPhase("solving");
  walk.PrepareChildren();

  const int opponent = 1 - walk.turn();
  Judged judged(walk, context.budget());
  ProofReporter reporter(context.instance(), walk.position(), walk.margin());
  Solver& solver = context.instance().solver(context.goal());
  solver.Watch(walk.position(), &reporter);
  const absl::Cleanup unwatch = [&] { solver.Watch({}, nullptr); };
  walk.ForEachMove([&] { judged.Add(JudgeMove(walk, opponent, gives_replies)); });
  return {walk.JudgeIfKnown(), judged.Take()};
}

Analysis AnalyzeInPieces(QueryContext& context, PieceExecutor& executor) {
  Walk& walk = context.Rewind();
  Judged judged(walk, context.budget());
  MoveSplitter splitter(judged.count());
  executor.Gather(splitter, {}, context.budget(), [&](PieceResult result) {
    if (!result.tally.symmetry.failure.empty()) throw Asymmetry(result.tally.symmetry.failure);
    for (AnalyzedMove& move : result.moves) judged.Add(std::move(move));
    if (result.tally.probable_primes) context.budget().NoteProbablePrime();
  });
  std::vector<AnalyzedMove> moves = judged.Take();
  const bool are_known = !moves.empty() && std::ranges::all_of(moves, [](const AnalyzedMove& move) {
    return move.verdict.has_value();
  });
  return {are_known ? BestOf(moves, walk.turn()) : walk.JudgeIfKnown(), std::move(moves)};
}

}  // namespace

Analysis Analyze(QueryContext& context, bool gives_replies) {
  return context.Checked([&] { return AnalyzeHere(context, gives_replies); });
}

bool MovesAreIndependent(QueryContext& context) {
  const Game& game = context.instance().game();
  return game.part_game() == nullptr &&
         game.NewSolver(context.goal(), context.budget()) == nullptr &&
         context.Rewind().LegalMoves().size() > 1;
}

// Workers would take up a `canonical` that is known here to be no symmetry.
Analysis Analyze(QueryContext& context, PieceExecutor& executor) {
  return context.Checked([&] {
    return context.symmetry().failure.empty() ? AnalyzeInPieces(context, executor)
                                              : AnalyzeHere(context);
  });
}

std::unique_ptr<PieceSolver> NewAnalysisSolver(const Setup& setup, Budget& budget) {
  return std::make_unique<AnalysisSolver>(setup, budget);
}

}  // namespace zermelo
