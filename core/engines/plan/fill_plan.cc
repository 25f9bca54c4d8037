// Nobody can tell how long a search will take, but an array's cost is known beforehand. So the
// search runs first, and the array takes over once the search has done a share of the array's work.
// That bounds what either mistake costs. The starts that a sweep is about to ask for count as work
// done.
//
// The array is laid out from a sample, and may turn out not to hold a value that is asked for. Then
// the position to blame joins the sample, and it is laid out again, a few times at most.

#include "core/engines/plan/fill_plan.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include "core/base/error.h"
#include "core/engines/arrays/survey.h"
#include "core/game/sum.h"

namespace zermelo {
namespace {

constexpr int kMostMisfits = 5;
constexpr uint64_t kMostSampledMoves = 1'000'000;
constexpr uint64_t kLeastCompactRow = 24;
constexpr double kNever = HUGE_VAL;

// An array with less work than this does not repay code of its own, if it can share some.
constexpr double kWorkOfCompiling = 4e6;

// Of a fused loop, in the units of PlanOptions.
constexpr double kWorkPerPoint = 0.12;
constexpr double kWorkPerMove = 0.05;

double PointsOf(const ArrayForm& form) {
  return static_cast<double>(form.box.size) / (form.has_limits() ? 2 : 1);
}

}  // namespace

FillPlan::FillPlan(const Game& game, Measure measure, const PlanOptions& options,
                   const Outlook& outlook, Budget& budget)
    : rules_(game.part_game() != nullptr ? *game.part_game() : game),
      is_sum_(game.part_game() != nullptr),
      measure_(measure),
      options_(options),
      outlook_(outlook),
      budget_(budget),
      review_at_(options.work_before_sampling) {
  // Only Grundy values can be found a part at a time.
  if (options.arrays == PlanOptions::Arrays::kNever || (is_sum_ && measure != Measure::kGrundy)) {
    review_at_ = kNever;
  }
}

std::optional<Value> FillPlan::Find(PositionView root) {
  if (outlook_.are_apart && values_ == nullptr) work_ = 0;
  while (ValuesFor(root) != nullptr) {
    if (std::optional<Value> value = values_->Find(root)) return value;
    if (!values_->Covers(root)) break;
    Mend(root);
  }
  return std::nullopt;
}

std::shared_ptr<FilledValues> FillPlan::ValuesFor(PositionView root) {
  if (review_at_ != kNever) Consider(root);
  return values_;
}

bool FillPlan::AddVisits(PositionView root, uint64_t visits) {
  return review_at_ != kNever &&
         AddWork(root, static_cast<double>(visits) * WorkOfVisit(MovesEach(root)));
}

bool FillPlan::AddWork(PositionView root, double work) {
  if (review_at_ == kNever) return false;
  work_ += work;
  const bool is_due_for_all = outlook_.precedent != nullptr &&
                              outlook_.precedent->AddWork(work, options_.work_before_array);
  if (next_ == nullptr && (work_ >= review_at_ || is_due_for_all)) Review(root);
  const bool is_due = work_ >= options_.work_before_array || is_due_for_all;
  return next_ != nullptr && is_due && Adopt(root);
}

MoveList FillPlan::StartsWith(PositionView root) const {
  MoveList starts(budget_);
  const auto add = [&](PositionView start) { starts.Add(start, 0, false); };
  add(root);
  for (const Position& start : outlook_.starts.sample)
    is_sum_ ? ForEachPart(start, add) : add(start);
  return starts;
}

// Takes an array without a search, if that is forced, or has been found best, or many starts call
// for it.
void FillPlan::Consider(PositionView root) {
  constexpr double kWorkPerCell = 12;
  constexpr double kLeastExpected = 256;
  if (!std::exchange(has_seen_precedent_, true) && outlook_.precedent) FollowPrecedent(root);
  if (std::exchange(has_seen_starts_, true)) return;
  const bool is_forced = options_.arrays == PlanOptions::Arrays::kAlways;
  const double count = outlook_.starts.count;
  if (!is_forced && (count < kLeastExpected || values_ != nullptr)) return;
  const double expected = count * (kWorkPerCell + MovesEach(root));
  if (!is_forced && expected < options_.work_before_array) return;
  work_ += expected;
  if (next_ == nullptr) Review(root);
  if (next_ != nullptr) Adopt(root);
}

void FillPlan::FollowPrecedent(PositionView root) {
  const std::shared_ptr<const Precedent::Layout> layout = outlook_.precedent->layout(measure_);
  if (layout == nullptr) return;
  const MoveList positions = StartsWith(root);
  std::unique_ptr<Coordinates> coordinates = rules_.NewCoordinates(positions, budget_);
  const auto starts = coordinates ? Precedent::Starts::Of(positions, *coordinates) : std::nullopt;
  const std::optional<ArrayForm> form =
      starts ? layout->MovedTo(*starts, *coordinates) : std::nullopt;
  if (!form) return;
  std::shared_ptr<FilledValues> values = FilledValues::Compile(
      rules_, measure_, std::move(coordinates), *form, layout->options, budget_);
  if (values != nullptr && values->Start(root)) values_ = std::move(values);
}

// Samples play, and starts to compile if an array is worth it. Otherwise it says when to look
// again.
void FillPlan::Review(PositionView root) {
  const MoveList starts = StartsWith(root);
  if (rules_.NewCoordinates(starts, budget_) == nullptr) {
    review_at_ = kNever;
    return;
  }
  if (!sample_) sample_.emplace(rules_, budget_);
  for (size_t i = 0; i < starts.size(); ++i) sample_->AddStart(starts.target(i));
  sampled_moves_ = std::clamp(static_cast<uint64_t>(std::min(review_at_ / 16, 1e9)),
                              options_.sampled_moves, kMostSampledMoves);
  sample_->Play(sampled_moves_);
  moves_each_ = sample_->moves_each();
  Prepare();
}

// Returns whether it has started to compile.
bool FillPlan::Prepare() {
  // A longer sample helps only if games were cut short.
  const bool may_learn = !sample_->have_games_ended() && sampled_moves_ < kMostSampledMoves;
  review_at_ = may_learn || values_ != nullptr ? 16 * std::max(work_, review_at_) : kNever;
  std::optional<ArraySurvey> survey = ArraySurvey::Of(rules_, *sample_, misfits_, budget_);
  std::optional<ArrayForm> form = survey ? survey->FormForFilling() : std::nullopt;
  if (!form) {
    review_at_ = kNever;
    return false;
  }
  form->value_bytes = ValueBytes(*form);
  const double bytes = PointsOf(*form) * static_cast<double>(form->value_bytes);
  if (bytes > 0.875 * static_cast<double>(budget_.memory().limit())) return false;
  const double needed = WorkToJustify(PointsOf(*form));
  if (needed > std::max(work_, options_.work_before_array) &&
      options_.arrays != PlanOptions::Arrays::kAlways) {
    review_at_ = std::min(review_at_, needed);
    return false;
  }
  code_options_.is_shared =
      outlook_.precedent != nullptr &&
      PointsOf(*form) * (kWorkPerPoint + kWorkPerMove * sample_->moves_each()) < kWorkOfCompiling;
  form->is_compact = form->has_limits() && form->box.axes[form->inner].size >= kLeastCompactRow &&
                             bytes >= options_.least_compact_bytes && !code_options_.is_shared
                         ? 1
                         : 0;
  next_ = FilledValues::Compile(rules_, measure_, std::move(*survey).TakeCoordinates(), *form,
                                code_options_, budget_);
  review_at_ = next_ != nullptr ? options_.work_before_array : kNever;
  return next_ != nullptr;
}

uint64_t FillPlan::ValueBytes(const ArrayForm& form) const {
  if (measure_ == Measure::kWinner) return 1;
  auto plies = static_cast<double>(sample_->longest_game());
  for (size_t i = kTurnAxis + 1; i < form.box.count && !sample_->have_games_ended(); ++i) {
    plies += static_cast<double>(form.box.axes[i].size);
  }
  double most = 2 * plies;
  if (measure_ == Measure::kScore) most = (plies + 1) * sample_->most_points();
  if (measure_ == Measure::kGrundy) most = 1000;
  uint64_t bytes = least_value_bytes_;
  while (bytes < 8 && most > static_cast<double>(CodeArray{.bytes = bytes}.most())) bytes *= 2;
  return bytes;
}

// A search for who wins often needs few of the positions, and so gets a larger share. So does any
// search, against an array that would take seconds.
double FillPlan::WorkToJustify(double points) const {
  constexpr double kWorkOfSeconds = 100e6;
  const bool prunes = measure_ == Measure::kWinner || measure_ == Measure::kDistance;
  double moves = sample_->moves_each();
  if (measure_ == Measure::kWinner) moves = std::min(moves, 16 + moves / 16);
  const double work = points * (kWorkPerPoint + kWorkPerMove * moves);
  return work / (prunes ? 8 : 128) + std::max(0.0, work - kWorkOfSeconds) / 8;
}

bool FillPlan::Adopt(PositionView root) {
  values_.reset();
  const bool has_started = next_->Start(root);
  values_ = has_started ? std::move(next_) : nullptr;
  next_.reset();
  review_at_ = has_started ? work_ + options_.work_before_array : kNever;
  if (!has_started || !code_options_.is_shared) return has_started;
  if (const auto starts = Precedent::Starts::Of(StartsWith(root), values_->coordinates())) {
    const std::span<const Coordinates::Range> ranges = values_->coordinates().ranges();
    const double work_per_point = kWorkPerPoint + kWorkPerMove * sample_->moves_each();
    const double most = std::min(64 * static_cast<double>(values_->form().box.size),
                                 2 * kWorkOfCompiling / work_per_point);
    outlook_.precedent->SetLayout(
        measure_,
        std::make_shared<Precedent::Layout>(Precedent::Layout{
            values_->form(), code_options_, *starts, {ranges.begin(), ranges.end()}, most}));
  }
  return true;
}

// Drops an array that has failed to give a value, and takes a better one if it can.
void FillPlan::Mend(PositionView root) {
  const auto [misfit, rules_fail] = values_->FindCause(root);
  bool may_mend = misfit.has_value();
  if (!misfit && values_->has_overflowed() && values_->form().value_bytes < 8) {
    least_value_bytes_ = 2 * values_->form().value_bytes;
    may_mend = true;
  } else if (!misfit && !rules_fail) {
    may_mend = !std::exchange(code_options_.is_roomy, true);
  }
  work_ = std::max(work_, sample_ ? 8 * WorkToJustify(PointsOf(values_->form())) : 0);
  values_.reset();
  next_.reset();
  if (!sample_) {  // It followed a precedent.
    outlook_.precedent->SetLayout(measure_, nullptr);
    return;
  }
  review_at_ = kNever;
  if (!may_mend || ++misfits_ > kMostMisfits) return;
  if (misfit) {
    sample_->AddStart(*misfit);
    if (!sample_->AddMovesOf(*misfit)) return;
  }
  review_at_ = work_;
  if (Prepare()) Adopt(root);
}

double FillPlan::MovesEach(PositionView root) {
  if (moves_each_) return *moves_each_;
  PlaySample first(rules_, budget_);
  const MoveList starts = StartsWith(root);
  first.AddMovesOf(starts.target(0), /*most_kept=*/0);
  if (starts.size() > 1) first.AddMovesOf(starts.target(starts.size() - 1), /*most_kept=*/0);
  return moves_each_.emplace(first.moves_each());
}

}  // namespace zermelo
