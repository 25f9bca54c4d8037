#include "core/query/lines.h"

namespace zermelo {

LinesSummary ListLines(Study& study, const LinesOptions& options,
                       absl::FunctionRef<void(const PlayedGame&)> emit) {
  Walk& walk = study.Rewind();
  Progress& progress = study.budget().progress();
  progress.SetPhase("solving");
  // A verdict counts from the root, so best moves are those that leave it as it is.
  const std::optional<Verdict> best =
      options.best ? std::optional(walk.JudgeAloud()) : std::nullopt;

  progress.SetPhase("listing games");
  LinesSummary summary;
  walk.Traverse([&] {
    progress.AddPositions(1);
    if (best && walk.Judge() != best) return Walk::Next::kSkip;
    const std::optional<Verdict> outcome = walk.Ending();
    if (!outcome && walk.occurrences() == 1) return Walk::Next::kDescend;
    summary.truncated = summary.count == options.limit;
    if (summary.truncated) return Walk::Next::kStop;
    emit({walk.LineFromRoot(0), outcome});
    ++summary.count;
    return Walk::Next::kSkip;
  });
  return summary;
}

}  // namespace zermelo
