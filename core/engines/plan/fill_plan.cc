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

constexpr int kMostRevisions = 5;
constexpr uint64_t kMostSampledMoves = 1'000'000;

constexpr double kNever = HUGE_VAL;

}  // namespace

FillPlan::FillPlan(const Game& game, Measure measure, const PlanOptions& options,
                   const PlanHints& hints, Budget& budget)
    : rules_(RulesOfPart(game)),
      is_sum_(game.part_game() != nullptr),
      measure_(measure),
      options_(options),
      hints_(hints),
      budget_(budget),
      review_at_(options.work_before_sampling),
      // Only Grundy values can be found a part at a time.
      has_given_up_(options.arrays == PlanOptions::Arrays::kNever ||
                    (is_sum_ && measure != Measure::kGrundy)) {}

std::optional<Value> FillPlan::Find(PositionView root) {
  while (ValuesFor(root) != nullptr) {
    if (std::optional<Value> value = values_->Find(root)) return value;
    if (values_->has_given_up()) {
      values_.reset();
      GiveUp();
    } else if (values_->Covers(root)) {
      Revise(root);
    } else {
      break;
    }
  }
  return std::nullopt;
}

std::shared_ptr<FilledValues> FillPlan::ValuesFor(PositionView root) {
  if (std::exchange(is_due_, false) && next_ != nullptr) Adopt(root);
  if (!has_given_up_) Consider(root);
  return values_;
}

bool FillPlan::AddVisits(PositionView root, uint64_t visits) {
  return !has_given_up_ &&
         AddWork(root, static_cast<double>(visits) * WorkOfVisit(MovesEach(root)));
}

// The array is made only after that engine has let go of its memory.
bool FillPlan::AddWork(PositionView root, double work) {
  if (has_given_up_) return false;
  work_ += work;
  const bool is_due_for_all = hints_.shared_layouts != nullptr &&
                              hints_.shared_layouts->AddWork(work, options_.work_before_array);
  if (next_ == nullptr && (work_ >= review_at_ || is_due_for_all)) Review(root);
  if (next_ == nullptr || (hints_.are_apart && next_->is_compiling())) return false;
  is_due_ = work_ >= options_.work_before_array || is_due_for_all;
  return is_due_;
}

void FillPlan::GiveUp() {
  has_given_up_ = true;
  next_.reset();
  sample_.reset();
  if (hints_.shared_layouts != nullptr && values_ == nullptr)
    hints_.shared_layouts->SetLayout(measure_, nullptr);
}

MoveList FillPlan::StartsWith(PositionView root) const {
  MoveList starts(budget_);
  const auto add = [&](PositionView start) { starts.Add(start, 0, false); };
  add(root);
  for (const Position& start : hints_.starts.sample) is_sum_ ? ForEachPart(start, add) : add(start);
  return starts;
}

// Takes an array without a search, if that is forced, or has been found best, or many starts call
// for it.
void FillPlan::Consider(PositionView root) {
  constexpr double kWorkPerCell = 12;
  constexpr double kLeastExpected = 256;
  if (!std::exchange(has_seen_shared_layout_, true) && hints_.shared_layouts)
    TakeSharedLayout(root);
  if (std::exchange(has_seen_starts_, true)) return;
  const bool is_forced = options_.arrays == PlanOptions::Arrays::kAlways;
  const double count = hints_.are_apart ? 0 : hints_.starts.count;
  if (!is_forced && (count < kLeastExpected || values_ != nullptr)) return;
  const double expected = count * (kWorkPerCell + MovesEach(root));
  if (!is_forced && expected < options_.work_before_array) return;
  work_ += expected;
  expected_work_ += expected;
  if (next_ == nullptr) Review(root);
  if (next_ != nullptr) Adopt(root);
}

void FillPlan::TakeSharedLayout(PositionView root) {
  const std::shared_ptr<const SharedLayouts::Layout> layout =
      hints_.shared_layouts->layout(measure_);
  if (layout == nullptr) return;
  const MoveList positions = StartsWith(root);
  std::unique_ptr<Coordinates> coordinates = rules_.NewCoordinates(positions, budget_);
  const auto starts =
      coordinates ? SharedLayouts::Starts::Of(positions, *coordinates) : std::nullopt;
  const std::optional<ArrayForm> form =
      starts ? layout->MovedTo(*starts, *coordinates) : std::nullopt;
  if (!form) return;
  std::shared_ptr<FilledValues> values = FilledValues::Compile(
      rules_, measure_, std::move(coordinates), *form, layout->options, budget_);
  if (values != nullptr && values->Start(root, /*fills_ahead=*/true)) values_ = std::move(values);
}

// Samples play, and starts to compile if an array is worth it. Otherwise it says when to look
// again.
void FillPlan::Review(PositionView root) {
  const MoveList starts = StartsWith(root);
  if (rules_.NewCoordinates(starts, budget_) == nullptr) {
    GiveUp();
    return;
  }
  if (!sample_) sample_.emplace(rules_, budget_);
  for (size_t i = 0; i < starts.size(); ++i) sample_->AddStart(starts.target(i));
  const double searched = work_ - expected_work_;
  sampled_moves_ = std::clamp(static_cast<uint64_t>(std::clamp(searched / 16, 0.0, 1e9)),
                              options_.sampled_moves, kMostSampledMoves);
  sample_->Play(sampled_moves_);
  moves_each_ = sample_->moves_each();
  Prepare();
}

// Starts to compile, unless no array suits the sample or none is worth it yet.
void FillPlan::Prepare() {
  // A longer sample helps only if games were cut short.
  const bool may_learn = !sample_->have_games_ended() && sampled_moves_ < kMostSampledMoves;
  review_at_ = may_learn || values_ != nullptr ? 16 * std::max(work_, options_.work_before_sampling)
                                               : kNever;
  std::optional<ArraySurvey> survey = ArraySurvey::Of(rules_, *sample_, revisions_, budget_);
  std::optional<ArrayForm> form =
      survey ? survey->FormForFilling(/*may_end_outside=*/measure_ != Measure::kGrundy)
             : std::nullopt;
  if (!form) {
    GiveUp();
    return;
  }
  const FillEstimate estimate(*form, survey->coordinates(), *sample_,
                              {measure_, least_value_bytes_, hints_.shared_layouts != nullptr},
                              options_);
  if (estimate.bytes > 0.875 * static_cast<double>(budget_.memory().limit())) return;
  if (estimate.work_to_justify > std::max(work_, options_.work_before_array) &&
      options_.arrays != PlanOptions::Arrays::kAlways) {
    review_at_ = std::min(review_at_, estimate.work_to_justify);
    return;
  }
  estimate_.emplace(estimate).code.has_wide_values = needs_wide_values_;
  next_ = FilledValues::Compile(rules_, measure_, std::move(*survey).TakeCoordinates(),
                                estimate_->form, estimate_->code, budget_);
  if (next_ == nullptr) GiveUp();
}

// Each array must wait for twice the work of the last, so a search that none can replace does end.
void FillPlan::Adopt(PositionView root) {
  values_.reset();
  if (!next_->Start(root, /*fills_ahead=*/!hints_.are_apart)) {
    GiveUp();
    return;
  }
  values_ = std::move(next_);
  review_at_ = work_ + (work_ - expected_work_) + options_.work_before_array;
  if (!estimate_->code.is_shared) return;
  if (const auto starts = SharedLayouts::Starts::Of(StartsWith(root), values_->coordinates())) {
    const std::span<const Coordinates::Range> ranges = values_->coordinates().ranges();
    hints_.shared_layouts->SetLayout(measure_,
                                     std::make_shared<SharedLayouts::Layout>(
                                         SharedLayouts::Layout{values_->form(),
                                                               estimate_->code,
                                                               *starts,
                                                               {ranges.begin(), ranges.end()},
                                                               estimate_->most_shared_points}));
  }
}

// Drops an array that has failed to give a value, and takes a better one if it can.
void FillPlan::Revise(PositionView root) {
  const auto [counterexample, fault] = values_->FindCause(root);
  // Grundy values are asked for in the midst of a search, which will come to it with the whole
  // path.
  if (fault && measure_ != Measure::kGrundy) throw Fault(*fault);
  bool may_revise = counterexample.has_value();
  if (!counterexample && values_->has_overflowed() && values_->form().value_bytes < 8) {
    least_value_bytes_ = 2 * values_->form().value_bytes;
    may_revise = true;
  } else if (!counterexample && !fault) {
    may_revise = !std::exchange(needs_wide_values_, true);
  }
  work_ = std::max(work_, estimate_ ? 8 * estimate_->work_to_justify : 0);
  values_.reset();
  next_.reset();
  if (!sample_) {  // It took a shared layout, or has given up since.
    if (hints_.shared_layouts != nullptr) hints_.shared_layouts->SetLayout(measure_, nullptr);
    return;
  }
  if (counterexample) sample_->AddStart(*counterexample);
  if (!may_revise || ++revisions_ > kMostRevisions ||
      (counterexample && !sample_->AddMovesOf(*counterexample))) {
    GiveUp();
    return;
  }
  Prepare();
  if (next_ != nullptr) Adopt(root);
}

double FillPlan::MovesEach(PositionView root) {
  if (moves_each_) return *moves_each_;
  PlaySample first(rules_, budget_);
  const MoveList starts = StartsWith(root);
  first.AddMovesOf(starts.target(0), /*kept_first=*/0);
  if (starts.size() > 1) first.AddMovesOf(starts.target(starts.size() - 1), /*kept_first=*/0);
  return moves_each_.emplace(first.moves_each());
}

}  // namespace zermelo
