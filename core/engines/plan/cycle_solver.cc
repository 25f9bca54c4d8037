#include "core/engines/plan/cycle_solver.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <type_traits>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "core/base/error.h"
#include "core/engines/arrays/survey.h"
#include "core/engines/retrograde/array_retrograde.h"

namespace zermelo {
namespace {

class CycleSolver final : public RetrogradeSolver {
 public:
  CycleSolver(const Game& game, const PlanOptions& options, Budget& budget, VisitHook hook)
      : game_(game),
        options_(options),
        budget_(budget),
        expander_(game, Expander::Turn::kDropIfIrrelevant, budget),
        edges_(NewRetrogradeSolver(expander_, {}, std::move(hook))),
        sample_(game, budget),
        is_settled_(options.arrays == PlanOptions::Arrays::kNever) {
    expander_.SetVisitHook([this](const Visits& visits) { AddVisits(visits.count); });
  }

  Value Solve(PositionView position) override {
    return Ask(position, [&](auto& engine) { return engine.Solve(position); });
  }
  size_t BestMove(PositionView position) override {
    return Ask(position, [&](auto& engine) { return engine.BestMove(position); });
  }

  bool HasSolved(PositionView position) override {
    return array_ != nullptr ? array_->HasReached(position) : edges_->HasSolved(position);
  }
  bool HasNearlySolved(PositionView position) override {
    return array_ == nullptr && edges_->HasNearlySolved(position);
  }

 private:
  struct ArrayIsDue {};
  struct Layout {
    ArrayForm form;
    std::unique_ptr<Coordinates> coordinates;
  };

  template <typename Question>
  std::invoke_result_t<Question, Solver&> Ask(PositionView position, Question question) {
    if (!is_settled_ && options_.arrays == PlanOptions::Arrays::kAlways) TakeArray(position);
    while (true) {
      try {
        if (array_ != nullptr && !array_->HasReached(position)) ReachAll(position);
        if (array_ != nullptr) return question(*array_);
      } catch (...) {
        array_.reset();
        is_settled_ = false;
        throw;
      }
      try {
        root_ = position;
        const absl::Cleanup forget = [&] { root_.reset(); };
        return question(*edges_);
      } catch (const ArrayIsDue&) {
        TakeArray(position);
      }
    }
  }

  // An array costs little for each point that is not reached, so it is taken early.
  void AddVisits(uint64_t visits) {
    constexpr double kPointsPerWork = 256;
    if (is_settled_ || !root_) return;
    work_ += static_cast<double>(visits) * WorkOfVisit(moves_each_);
    if (work_ >= options_.work_before_sampling && points_ == 0) Survey(*root_);
    if (is_settled_ || points_ == 0) return;
    const double needed = points_ / kPointsPerWork;
    if (next_ == nullptr && needed <= std::max(work_, options_.work_before_array)) Compile(0);
    if (work_ >= std::max(needed, options_.work_before_array)) throw ArrayIsDue();
  }

  void Survey(PositionView root) {
    sample_.AddStart(root);
    sample_.Play(options_.sampled_moves);
    moves_each_ = sample_.moves_each();
    const std::optional<Layout> layout = LayOut(0);
    is_settled_ = !layout;
    if (layout) points_ = static_cast<double>(layout->form.box.size);
  }

  // None unless it suits retrograde analysis, and fits in memory.
  std::optional<Layout> LayOut(int slack) const {
    std::optional<ArraySurvey> survey = ArraySurvey::Of(game_, sample_, slack, budget_);
    const std::optional<ArrayForm> form = survey ? survey->FormForCycles() : std::nullopt;
    const double room = 0.75 * static_cast<double>(budget_.memory().limit());
    if (!form || !ArrayRetrograde::Suits(form->box) || ArrayRetrograde::BytesFor(form->box) > room)
      return std::nullopt;
    return Layout{*form, std::move(*survey).TakeCoordinates()};
  }

  void Compile(int slack) {
    next_.reset();
    std::optional<Layout> layout = LayOut(slack);
    if (!layout) return;
    const uint64_t size = layout->form.box.size;
    // If the box is as it was, that was not the cause.
    const CodeOptions code_options = {.has_wide_values =
                                          slack > 1 || (slack > 0 && size == last_size_)};
    last_size_ = size;
    next_ = std::make_unique<ArrayRetrograde>(game_, std::move(layout->coordinates), layout->form,
                                              code_options, budget_);
  }

  // A position at which the rules fail is left to the edges, which know the way there.
  void TakeArray(PositionView root) {
    constexpr int kMostRevisions = 4;
    if (points_ == 0) Survey(root);
    if (next_ == nullptr || !next_->Holds(root)) {
      sample_.AddStart(root);
      Compile(0);
    }
    for (int revisions = 1; next_ != nullptr; ++revisions) {
      std::unique_ptr<ArrayRetrograde> tried = std::move(next_);
      if (tried->Reach(root, moves_each_)) {
        array_ = std::move(tried);
      } else if (revisions <= kMostRevisions && tried->counterexample() &&
                 sample_.AddMovesOf(*tried->counterexample())) {
        tried.reset();
        Compile(revisions);
      }
    }
    is_settled_ = true;
  }

  // After one start that the first does not lead to, there will be more.
  void ReachAll(PositionView root) {
    if (!array_->Holds(root) || !array_->Reach(std::nullopt, moves_each_)) array_.reset();
  }

  const Game& game_;
  const PlanOptions& options_;
  Budget& budget_;
  Expander expander_;
  std::unique_ptr<RetrogradeSolver> edges_;
  PlaySample sample_;
  bool is_settled_;  // It will not turn to an array, or not again.
  std::optional<PositionView> root_;
  double work_ = 0;
  double moves_each_ = 8;
  double points_ = 0;
  uint64_t last_size_ = 0;
  std::unique_ptr<ArrayRetrograde> next_;  // It is being compiled.
  std::unique_ptr<ArrayRetrograde> array_;
};

}  // namespace

std::unique_ptr<RetrogradeSolver> NewCycleSolver(const Game& game, const PlanOptions& options,
                                                 Budget& budget, VisitHook hook) {
  return std::make_unique<CycleSolver>(game, options, budget, std::move(hook));
}

}  // namespace zermelo
