#include "core/engines/plan/fill_estimate.h"

#include <algorithm>

#include "core/kernels/fill_targets.h"

namespace zermelo {
namespace {

constexpr uint64_t kLeastCompactRow = 24;

// An array with less work than this does not repay code of its own, if it can share some.
constexpr double kWorkOfCompiling = 4e6;

// Of a fused loop, in the units of PlanOptions.
double WorkPerPoint(double moves) { return 0.12 + 0.05 * moves; }

uint64_t ValueBytes(const Box& box, const PlaySample& sample, const FillEstimate::Given& given) {
  if (given.measure == Measure::kWinner) return 1;
  auto plies = static_cast<double>(sample.longest_game());
  for (size_t i = kTurnAxis + 1; i < box.count && !sample.have_games_ended(); ++i) {
    plies += static_cast<double>(box.axes[i].size);
  }
  double most = 2 * plies;
  if (given.measure == Measure::kScore) most = (plies + 1) * sample.most_points();
  if (given.measure == Measure::kGrundy) most = 1000;
  uint64_t bytes = given.least_value_bytes;
  while (bytes < 8 && most > static_cast<double>(CodeArray{.bytes = bytes}.most())) bytes *= 2;
  return bytes;
}

// A search for who wins often needs few of the positions, and so gets a larger share. So does any
// search, against an array that would take seconds.
double WorkToJustify(double points, double moves, Measure measure, Progressions progressions) {
  constexpr double kWorkOfSeconds = 100e6;
  const bool prunes = measure == Measure::kWinner || measure == Measure::kDistance;
  if (measure == Measure::kWinner)
    moves = std::min(moves, progressions == Progressions::kWhole ? 16 : 16 + moves / 16);
  const double work = points * WorkPerPoint(moves);
  return work / (prunes ? 8 : 128) + std::max(0.0, work - kWorkOfSeconds) / 8;
}

}  // namespace

FillEstimate::FillEstimate(const ArrayForm& laid_out, const Coordinates& coordinates,
                           const PlaySample& sample, const Given& given, const PlanOptions& options)
    : form(laid_out) {
  const auto size = static_cast<double>(form.box.size);
  const double points = form.has_limits() ? size / 2 : size;
  const double moves = sample.moves_each();
  const Progressions progressions =
      form.ends_outside == 0 && moves >= options.least_moves_for_progressions
          ? coordinates.FindProgressions(form)
          : Progressions::kNone;
  form.value_bytes = ValueBytes(form.box, sample, given);
  bytes = points * static_cast<double>(form.value_bytes);
  work_to_justify = WorkToJustify(points, moves, given.measure, progressions);
  most_shared_points = std::min(64 * size, 2 * kWorkOfCompiling / WorkPerPoint(moves));

  form.groups_moves = progressions != Progressions::kNone ? 1 : 0;
  code.is_shared = given.may_share_code && points * WorkPerPoint(moves) < kWorkOfCompiling;
  if (code.is_shared) return;
  code.unrolls = points * moves >= options.least_moves_to_unroll;
  const bool may_reverse =
      given.measure == Measure::kWinner && progressions != Progressions::kWhole;
  form.tries_backwards = may_reverse && points * moves >= options.least_moves_for_backwards ? 1 : 0;
  const bool may_compact = form.has_limits() && form.box.axes[form.inner].size >= kLeastCompactRow;
  form.is_compact = may_compact && bytes >= options.least_compact_bytes ? 1 : 0;
}

}  // namespace zermelo
