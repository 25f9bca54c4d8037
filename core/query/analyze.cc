#include "core/query/analyze.h"

#include <utility>

namespace zermelo {

Analysis Analyze(Study& study) {
  Walk& walk = study.Rewind();
  Progress& progress = study.budget().progress();
  progress.SetPhase("solving");
  walk.Anticipate();

  progress.SetPhase("judging each move");
  Analysis analysis;
  const int opponent = 1 - walk.turn();
  const size_t count = walk.LegalMoves().size();
  Lease lease(study.budget());
  walk.ForEachMove([&] {
    AnalyzedMove move = {.move = walk.labels().back(), .verdict = walk.Judge()};
    const Winner winner = move.verdict.winner;
    if (winner == WinnerOf(opponent) && walk.turn() == opponent && !walk.Ending()) {
      move.reply = walk.LabelOf(walk.BestMove());
    }
    progress.AddDecided({move.move, SignOf(winner)});
    lease.Add(2 * sizeof(move) + move.move.size() + (move.reply ? move.reply->size() : 0));
    analysis.moves.push_back(std::move(move));
    progress.SetFraction(static_cast<double>(analysis.moves.size()) / static_cast<double>(count));
  });
  analysis.verdict = walk.Judge();
  return analysis;
}

}  // namespace zermelo
