#include "core/query/lines.h"

#include "core/query/symmetry/row_digest.h"

namespace zermelo {
namespace {

LinesSummary FindLines(QueryContext& context, const LinesOptions& options,
                       absl::FunctionRef<void(const PlayedGame&)> emit) {
  Walk& walk = context.Rewind();
  Progress& progress = context.budget().progress();
  progress.SetPhase("solving");
  // A verdict counts from the root, so best moves are those that leave it as it is.
  const std::optional<Verdict> best =
      options.best ? std::optional(walk.JudgeAndReport()) : std::nullopt;

  progress.SetPhase("listing games");
  LinesSummary summary;
  walk.Traverse([&] {
    progress.AddPositions(1);
    if (best && walk.Judge() != best) return Walk::Next::kSkip;
    const std::optional<Verdict> outcome = walk.Ending();
    if (!outcome && !walk.IsUnknown() && walk.occurrences() == 1) return Walk::Next::kDescend;
    // To repeat gains nothing more, so it is best play only when there is no more to gain.
    if (!outcome && best && best->score && best->score != walk.margin()) return Walk::Next::kSkip;
    summary.truncated = summary.count == options.limit;
    if (summary.truncated) return Walk::Next::kStop;
    emit({walk.LineFromRoot(0), outcome});
    ++summary.count;
    summary.has_unknown = summary.has_unknown || walk.IsUnknown();
    return Walk::Next::kSkip;
  });
  return summary;
}

// Its moves decide all the rest.
void AddGame(const PlayedGame& game, RowDigest& digest) {
  for (const std::string& move : game.line.moves) digest.Add(move);
  digest.Add(game.line.moves.size());
}

}  // namespace

LinesSummary ListLines(QueryContext& context, const LinesOptions& options,
                       absl::FunctionRef<void(const PlayedGame&)> emit) {
  uint64_t sent_count = 0;
  RowDigest sent;
  return context.Checked([&] {
    const uint64_t repeated = sent_count;  // Not 0 if `canonical` failed part way.
    RowDigest again;
    uint64_t count = 0;
    const auto confirm = [&] { again.RequireSame(sent, context.symmetry().failure); };
    const LinesSummary summary = FindLines(context, options, [&](const PlayedGame& game) {
      if (++count <= repeated) {
        AddGame(game, again);
        if (count == repeated) confirm();
        return;
      }
      emit(game);
      ++sent_count;
      if (context.symmetry().sampled) AddGame(game, sent);
    });
    if (count < repeated) confirm();
    return summary;
  });
}

}  // namespace zermelo
