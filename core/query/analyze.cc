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
  for (size_t index = 0; index < count; ++index) {
    walk.Advance(index);
    AnalyzedMove move = {.move = walk.labels().back(), .verdict = walk.Judge()};
    const Winner winner = move.verdict.winner;
    if (winner == WinnerOf(opponent) && walk.turn() == opponent && !walk.Ending()) {
      move.reply = walk.LabelOf(walk.BestMove());
    }
    walk.Undo();
    progress.AddDecided({move.move, SignOf(winner)});
    progress.SetFraction(static_cast<double>(index + 1) / static_cast<double>(count));
    analysis.moves.push_back(std::move(move));
  }
  analysis.verdict = walk.Judge();
  return analysis;
}

}  // namespace zermelo
