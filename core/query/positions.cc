// It lists every position first, and then asks the game's solver about each in turn. The solver
// keeps what it learns, so after the first few that is a look-up.

#include "core/query/positions.h"

#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "core/base/error.h"
#include "core/engines/census/state_space.h"
#include "core/game/choice.h"
#include "core/query/position_evaluator.h"

namespace zermelo {
namespace {

// Its fields are those of each position, so the settings are kept from it.
SweepPlan PlanOfPositions(const Setup& setup, const SweepOptions& options, Budget& budget) {
  SweepPlan plan({setup.game}, options, budget);
  if (plan.uses_costs) {
    throw Error(Reason::kBadSetting,
                "seconds and visited have no meaning for positions, which are solved together");
  }
  return plan;
}

class PositionLister {
 public:
  // Lists the positions.
  PositionLister(const SweepPlan& plan, QueryContext& context)
      : plan_(plan),
        context_(context),
        budget_(context.budget()),
        space_(context.instance().game(), context.Rewind().position(), budget_,
               {.keeps_moves = false}),
        parents_(budget_, 1),
        evaluator_(plan, context.instance()) {
    budget_.progress().SetPhase("listing positions");
    context.Rewind().Explained([&] {
      for (size_t first = 0; first < space_.size();) {
        const size_t end = space_.size();
        space_.Explore({first, end - first}, [&](const Edges& edges, Id /*numbered*/) {
          if (plan.extreme != 0) NoteParents(edges);
        });
        first = end;
      }
    });
  }

  PositionsSummary Summarize(std::optional<uint64_t> limit, PositionSink& sink) {
    constexpr Id kPositionsPerReport = 4096;
    budget_.progress().SetPhase("solving every position");
    Id id = 0;
    for (; id < space_.size() && count_ != limit; ++id) {
      budget_.Poll();
      if (id % kPositionsPerReport == 0)
        budget_.progress().SetFraction(static_cast<double>(id) / space_.size());
      evaluator_.MoveTo(space_[id]);
      if (!evaluator_.IsKept()) continue;
      ++count_;
      plan_.has_rows ? sink.OnPosition(RowOf(id)) : Aggregate(id);
    }
    PositionsSummary summary = {plan_.Report(sum_, best_ ? &*best_ : nullptr, by_)};
    summary.count = count_;
    summary.truncated = id < space_.size();
    if (!best_) return summary;
    evaluator_.MoveTo(space_[witness_]);
    summary.witness = RowOf(witness_);
    summary.witness_line = LineTo(witness_);
    return summary;
  }

 private:
  using Id = StateSpace::Id;

  // Positions are numbered as they are first met.
  void NoteParents(const Edges& edges) {
    for (size_t i = 0; i < edges.size(); ++i) {
      for (const size_t move : edges.moves(i)) {
        if (edges.targets[move] == parents_.size()) parents_.push_back(edges.ids[i]);
      }
    }
  }

  void Aggregate(Id id) {
    const Integer number = plan_.value ? plan_.NumberOf(evaluator_.Value()) : 0;
    if (plan_.has_sum) sum_ += number;
    if (plan_.by) by_.Add(evaluator_.Group(), number);
    if (plan_.extreme == 0) return;
    const Integer key = plan_.extreme > 0 ? number : -number;
    if (best_ && key <= *best_) return;
    best_ = key;
    witness_ = id;
  }

  // REQUIRES: the evaluator is there.
  PositionRow RowOf(Id id) {
    PositionRow row = {.turn = TurnOf(space_[id]),
                       .position = context_.instance().referee().Show(space_[id]),
                       .value = evaluator_.Value().ToString()};
    for (const Datum& field : evaluator_.Fields()) row.fields.push_back(field.ToString());
    return row;
  }

  std::vector<std::string> LineTo(Id id) {
    Array<Id> way(budget_);
    for (; id != StateSpace::kRoot; id = parents_[id]) way.push_back(id);
    std::ranges::reverse(way);
    Walk& walk = context_.Rewind();
    Referee& referee = context_.instance().referee();
    for (const Id next : way) {
      const auto leads_there = [&](PositionView target, const Integer& /*points*/, bool /*again*/) {
        Position canonical = CopyOf(target);
        referee.Canonicalize(canonical);
        return std::ranges::equal(canonical, space_[next]);
      };
      walk.Advance(RequireMove(FindMove(referee, walk.position(), budget_, leads_there)));
    }
    return {walk.labels().begin(), walk.labels().end()};
  }

  const SweepPlan& plan_;
  QueryContext& context_;
  Budget& budget_;
  StateSpace space_;
  Array<Id> parents_;  // Only for a witness.
  PositionEvaluator evaluator_;
  uint64_t count_ = 0;
  Integer sum_;
  std::optional<Integer> best_;  // As in BestCell.
  Id witness_ = 0;
  Histogram by_;
};

}  // namespace

void CheckPositionsOptions(const Setup& setup, const SweepOptions& options, Budget& budget) {
  PlanOfPositions(setup, options, budget);
}

// A row cannot be taken back, so rows come only after `canonical` has passed its check.
PositionsSummary ListPositions(const Setup& setup, const SweepOptions& options, Budget& budget,
                               PositionSink& sink) {
  const SweepPlan plan = PlanOfPositions(setup, options, budget);
  QueryContext context(plan.definition, setup, budget);
  PositionsHeading heading = {.value = plan.value_text};
  if (plan.value) heading.type = plan.value->type().ToString();
  for (const Variable& field : plan.definition->outline().fields) {
    if (context.instance().game().part_game() == nullptr) heading.fields.push_back(field.name);
  }
  sink.OnHeading(heading);
  std::unique_ptr<PositionLister> for_rows;
  PositionsSummary summary = context.Checked([&] {
    auto lister = std::make_unique<PositionLister>(plan, context);
    if (!plan.has_rows) return lister->Summarize(options.limit, sink);
    for_rows = std::move(lister);
    return PositionsSummary();
  });
  try {
    if (plan.has_rows) summary = for_rows->Summarize(options.limit, sink);
  } catch (const Asymmetry& asymmetry) {
    throw Error(Reason::kBadRules, asymmetry.what());
  }
  context.Rewind();
  summary.subject = context.subject();
  if (context.instance().traits().has_symmetry) {
    summary.subject.notes.emplace_back(
        "Positions that canonical makes equal count as one, and are seen in the form that it "
        "gives.");
  }
  return summary;
}

}  // namespace zermelo
