// Nobody can tell a long game from one with no end. So the quicker engines are never stopped on a
// guess. The widening search gets a share of their work, and whichever has the answer first gives
// it. That bounds what a finite game loses, and any finite proof is still found.
//
//     short lines                    a share that shrinks as the work grows, for deepening alone
//     a long line, or a cycle        a fixed share, and more at first if the game is also wide
//     a position that has doubled    some work at once, in proportion to its size
//     positions that keep growing    most of the work
//     UNKNOWN, or a scored cycle     all of it, since no other engine can value those

#include "core/engines/plan/widening_plan.h"

#include <algorithm>
#include <cmath>

#include "core/engines/plan/growth_probe.h"
#include "core/game/fault.h"

namespace zermelo {
namespace {

constexpr size_t kLongLine = 256;
// A scored game with shorter lines gets no share, so its line always takes the first best move.
constexpr size_t kLeastScoredLine = 32;
constexpr uint64_t kVisitsPerShare = 128;
constexpr uint64_t kVisitsBeforeProbe = 100'000;
constexpr uint64_t kHeadStart = 20'000;  // In visits, where it has been the one to answer.
constexpr uint64_t kLeastRoundWork = 48;
constexpr uint64_t kWorkPerGrownWord = 32;
constexpr uint64_t kMostWorkForWidth = 32'768;

}  // namespace

WideningPlan::WideningPlan(const Game& game, Goal goal, const PlanOptions& options, Budget& budget)
    : game_(game),
      is_scored_(game.traits().scored),
      goal_(goal),
      options_(options),
      budget_(budget),
      is_alone_(options.widening == PlanOptions::Widening::kAlone) {}

WideningSearch& WideningPlan::search() {
  if (search_ == nullptr) {
    search_ = std::make_unique<WideningSearch>(
        std::make_unique<Expander>(game_, Expander::Turn::kKeep, budget_), goal_);
    search_->Watch(watched_, listener_);
  }
  return *search_;
}

WideningSearch& WideningPlan::Borrow() {
  is_borrowed_ = true;
  return search();
}

void WideningPlan::Drop() {
  collector_.reset();
  search_.reset();
}

Value WideningPlan::Solve(PositionView position) {
  Value value = search().Solve(position);
  has_answered_ = true;
  return value;
}

size_t WideningPlan::BestMove(PositionView position) {
  IfKnown([&] { return Solve(position); });
  if (is_scored_ && search_->has_met_cycle()) NoteCycle();
  // A look ahead may prove a score without meeting the cycle or the endless line that puts it off.
  const bool may_go_on = is_borrowed_ || (is_long_ && game_.traits().position_words == 0);
  if (is_scored_ && (knows_of_cycle_ || (may_go_on && !game_.traits().always_ends))) {
    if (std::exchange(work_at_collector_, search_->work()) != search_->work() || !collector_) {
      collector_.emplace(game_, std::bind_front(&WideningSearch::SureGain, search_.get()), budget_);
    }
    if (const std::optional<size_t> move = collector_->BestMove(position)) return *move;
  }
  return search_->BestMove(position);
}

void WideningPlan::Watch(PositionView position, ProofListener* listener) {
  watched_.assign(position.begin(), position.end());
  listener_ = listener;
  if (search_ != nullptr) search_->Watch(position, listener);
}

// Its moves lead to what it has decided, so a winner who has once followed it goes on doing so.
bool WideningPlan::Claims(PositionView position) {
  if (is_alone_) return true;
  if ((has_answered_ || is_borrowed_) && search_ != nullptr && search_->IsDecided(position))
    return true;
  visits_ = spent_ = depth_ = 0;
  round_work_ = kLeastRoundWork;
  if (std::exchange(has_stopped_, false)) Drop();
  if (!has_answered_) work_for_growth_ = 0;
  return has_answered_ && (seems_endless_.value_or(false) || work_for_growth_ > 0) &&
         AddVisits(position, {kHeadStart});
}

void WideningPlan::NoteCycle() {
  knows_of_cycle_ = is_long_ = true;
  is_alone_ = is_alone_ || is_scored_;
}

bool WideningPlan::TakesOverAfter(const Error& error) {
  if (error.reason() == Reason::kUnknownOutcome) return is_alone_ = true;
  if (error.reason() != Reason::kOutOfMemory || error.others_hold_memory() || !is_long_ ||
      options_.widening == PlanOptions::Widening::kNoShare) {
    return false;
  }
  seems_endless_ = true;
  return true;
}

bool WideningPlan::AddVisits(PositionView root, const Visits& visits) {
  if (options_.widening == PlanOptions::Widening::kNoShare || has_stopped_) return false;
  const uint64_t work = visits.count * WorkOfPosition(visits.words);
  visits_ += work;
  all_visits_ += work;
  depth_ = std::max(depth_, visits.depth);
  if (std::exchange(most_words_, std::max(most_words_, visits.most_words)) < visits.most_words &&
      most_words_ >= 2 * root.size()) {
    work_for_growth_ = kWorkPerGrownWord * most_words_;
  }
  is_long_ = is_long_ || depth_ >= kLongLine || work_for_growth_ > 0;
  const bool may_probe = is_long_ && !seems_endless_ && all_visits_ >= kVisitsBeforeProbe;
  if (!may_probe && Share() < spent_ + round_work_) return false;
  try {
    if (may_probe) seems_endless_ = KeepsGrowing(game_, root, budget_);
    WorkBeside(root);
  } catch (const Repetition&) {
    has_stopped_ = true;  // The other engine may well do without that cycle.
  } catch (const Error& error) {
    if (error.reason() != Reason::kOutOfMemory) throw;
    has_stopped_ = true;
    Drop();
  }
  return search_ != nullptr && search_->IsDecided(root);
}

uint64_t WideningPlan::Share() const {
  if (seems_endless_.value_or(false)) return 4 * visits_ + work_for_growth_;
  const uint64_t fixed = visits_ / kVisitsPerShare;
  if (is_long_) return std::max(fixed, ShareForWidth()) + work_for_growth_;
  if (is_scored_ && depth_ < kLeastScoredLine) return 0;
  return std::min(fixed, static_cast<uint64_t>(8 * std::sqrt(static_cast<double>(visits_))));
}

// Each round doubles the work, so this pays for another only while most positions met are
// unexplored.
uint64_t WideningPlan::ShareForWidth() const {
  const Traits& traits = game_.traits();
  if (search_ == nullptr || knows_of_cycle_ || traits.always_ends || traits.position_words != 0 ||
      (!has_answered_ && search_->work() > kMostWorkForWidth)) {
    return 0;
  }
  return std::min({visits_ / 2, search_->positions(), kMostWorkForWidth});
}

void WideningPlan::WorkBeside(PositionView root) {
  const size_t room = budget_.memory().limit() / (seems_endless_.value_or(false) ? 4 : 32);
  while (Share() >= spent_ + round_work_ && !search().IsDecided(root)) {
    has_stopped_ = search_->bytes() > room;
    if (has_stopped_) return;
    const uint64_t before = search_->work();
    is_long_ ? search_->Widen(root, round_work_) : search_->Deepen(root, round_work_);
    spent_ += std::max(search_->work() - before, round_work_ / 2);
    round_work_ += is_long_ ? round_work_ : round_work_ / 4;
  }
}

}  // namespace zermelo
