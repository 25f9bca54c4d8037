// The values of the parts are nearly always the quicker way, but those of one large part can take
// far longer than a search for who wins, and those of a part with no bound take for ever. So the
// two take turns of growing work, and each keeps what it has learnt. If a part has no value,
// because it can repeat or the rules fail in it, the search goes on alone. That meets only
// positions which play does.

#include "core/engines/plan/sum_plan.h"

#include <type_traits>
#include <utility>

#include <algorithm>
#include "core/engines/sums/part_values.h"
#include "core/game/fault.h"

namespace zermelo {
namespace {

class SumPlan final : public Solver {
 public:
  SumPlan(std::unique_ptr<Solver> by_values, NewSearchOfSums new_search, WorkLimit& work)
      : by_values_(std::move(by_values)), new_search_(std::move(new_search)), work_(work) {}

  Value Solve(PositionView sum) override {
    return Ask(sum, [&](Solver& solver) { return solver.Solve(sum); });
  }
  Value SolveWithListener(PositionView sum, ProofListener& listener) override {
    return Ask(sum, [&](Solver& solver) { return solver.SolveWithListener(sum, listener); });
  }
  size_t BestMove(PositionView sum) override {
    return Ask(sum, [&](Solver& solver) { return solver.BestMove(sum); });
  }

 private:
  struct TurnIsOver {};

  template <typename Question>
  std::invoke_result_t<Question, Solver&> Ask(PositionView sum, Question question) {
    constexpr uint64_t kFirstWork = 1 << 20;
    constexpr uint64_t kWorkPerWordOfVisit = 128;
    constexpr uint64_t kLeastVisits = 256;
    // The one that had the last answer is likely to have the next.
    for (uint64_t work = kFirstWork;; work += std::min(work, UINT64_MAX / 2 - work)) {
      try {
        if (has_values_ && !std::exchange(has_search_answered_, false)) {
          const WorkLimit::Scope scope(work_, work);
          return question(*by_values_);
        }
      } catch (const WorkLimit::Reached&) {  // NOLINT(bugprone-empty-catch): the search is next.
      } catch (const PartHasNoValue&) {
        has_values_ = false;
      } catch (const Repetition&) {
        has_values_ = false;
      } catch (const Error& error) {
        if (!DropSearchAfter(error)) throw;
      }
      visits_left_ = has_values_ ? work / (kWorkPerWordOfVisit * sum.size()) : UINT64_MAX;
      if (visits_left_ < kLeastVisits || (has_values_ && is_search_dropped_)) continue;
      try {
        auto answer = question(search());
        has_search_answered_ = true;
        return answer;
      } catch (const TurnIsOver&) {  // NOLINT(bugprone-empty-catch): the values are next.
      } catch (const Error& error) {
        if (!DropSearchAfter(error)) throw;
      }
    }
  }

  // Where the two do not fit in memory together, the values may do so alone.
  bool DropSearchAfter(const Error& error) {
    if (error.reason() != Reason::kOutOfMemory || !has_values_ || search_ == nullptr) return false;
    search_.reset();
    is_search_dropped_ = true;
    return true;
  }

  Solver& search() {
    if (search_ == nullptr) {
      search_ = new_search_([this](const Visits& visits) {
        if (visits.count >= visits_left_) throw TurnIsOver();
        visits_left_ -= visits.count;
      });
    }
    return *search_;
  }

  std::unique_ptr<Solver> by_values_;
  NewSearchOfSums new_search_;
  WorkLimit& work_;
  std::unique_ptr<Solver> search_;
  bool has_values_ = true;
  bool has_search_answered_ = false;
  bool is_search_dropped_ = false;
  uint64_t visits_left_ = 0;
};

}  // namespace

std::unique_ptr<Solver> NewSumPlan(std::unique_ptr<Solver> by_values, NewSearchOfSums new_search,
                                   WorkLimit& work) {
  return std::make_unique<SumPlan>(std::move(by_values), std::move(new_search), work);
}

}  // namespace zermelo
