// It takes the positions, with their values, from a table or else from the engines. Totals need no
// order, so they are added up as the positions come. For rows, those that may be kept are sorted.

#include "core/query/positions.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "core/base/error.h"
#include "core/engines/plan/whole_game.h"
#include "core/engines/widening/partial_listing.h"
#include "core/game/choice.h"
#include "core/query/positions/position_columns.h"
#include "core/query/positions/position_evaluator.h"
#include "core/query/positions/position_totals.h"
#include "core/query/positions/shortest_path.h"
#include "core/query/query_context.h"
#include "core/query/state.h"
#include "core/tables/positions/sorted_positions.h"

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
        instance_(context.instance()),
        budget_(context.budget()),
        evaluator_(plan, instance_) {
    Walk& walk = context.Rewind();
    walk.Explained([&] {
      if (const auto table = instance_.tables().FindWhole(walk.position())) {
        positions_ = table->reader;
        return;
      }
      const Game& game = instance_.game();
      auto whole =
          IfKnown([&] { return ListWholeGame(game, walk.position(), plan.uses_values, budget_); });
      has_unknown_ = !whole;
      positions_ = whole ? *std::move(whole) : ListAroundUnknown(game, walk.position(), budget_);
    });
  }

  PositionsSummary AddUp() {
    const PositionTotals totals = AddUpPositions(plan_, instance_, *positions_);
    PositionsSummary summary = {
        plan_.Report(totals.sum, totals.best ? &*totals.best : nullptr, totals.by)};
    summary.count = totals.count;
    summary.unknown = totals.unknown;
    if (!totals.witness) return summary;
    PositionBatch batch(budget_);
    totals.witness->AddTo(batch);
    evaluator_.MoveTo(batch, 0);
    summary.witness = RowOf(batch.position(0));
    summary.witness_line = LineTo(*totals.witness);
    return summary;
  }

  bool has_unknown() const { return has_unknown_; }

  // Under a limit it takes the depths a few at a time, so as not to sort them all.
  PositionsSummary GiveRows(std::optional<uint64_t> limit, PositionSink& sink) {
    const uint64_t growth = positions_->is_by_depth() ? 2 : 8;
    PositionsSummary summary;
    PositionBatch batch(budget_);
    for (uint32_t first = 0, end = 0; first < positions_->end_depth(); first = end) {
      end = static_cast<uint32_t>(
          std::min<uint64_t>(positions_->end_depth(), limit ? (first + 1) * growth : UINT32_MAX));
      for (const auto& [depth, level] : SortCandidates(first, end)) {
        for (SortedPositions::Cursor cursor(level); cursor.Read(256, batch);) {
          if (!GiveBatch(batch, limit, sink, summary)) return summary;
        }
      }
    }
    return summary;
  }

 private:
  // Those that the columns do not rule out, by depth.
  std::map<uint32_t, SortedPositions> SortCandidates(uint32_t first_depth, uint32_t end_depth) {
    const ScanOptions options = {budget_.threads(), first_depth, end_depth};
    std::vector<std::unique_ptr<PositionColumns>> workers;
    while (std::ssize(workers) < options.threads) {
      workers.push_back(std::make_unique<PositionColumns>(plan_, instance_));
    }
    const auto choose = [&](int worker, const PositionBatch& batch,
                            std::span<std::optional<uint32_t>> groups) {
      PositionColumns& columns = *workers[worker];
      for (size_t first = 0, lanes = 0; first < batch.size(); first += lanes) {
        lanes = columns.Run(batch, first);
        for (size_t lane = 0; lane < lanes; ++lane) {
          const uint32_t depth = batch.depth(first + lane);
          if (options.Wants(depth) && (columns.is_refused(lane) || columns.is_kept(lane))) {
            groups[first + lane] = depth;
          }
        }
      }
    };
    budget_.progress().SetPhase("sorting positions");
    auto levels = SortPositions(*positions_, options, choose, budget_);
    budget_.progress().SetPhase("giving rows");
    return levels;
  }

  // Gives false at the limit.
  bool GiveBatch(const PositionBatch& batch, std::optional<uint64_t> limit, PositionSink& sink,
                 PositionsSummary& summary) {
    for (size_t i = 0; i < batch.size(); ++i) {
      budget_.Poll();
      evaluator_.MoveTo(batch, i);
      if (summary.count + summary.unknown == limit) {
        summary.truncated = MayBeKept();
        if (summary.truncated) return false;
        continue;
      }
      const std::optional<bool> is_kept = IfKnown([&] { return evaluator_.IsKept(); });
      if (is_kept == false) continue;
      const PositionRow row = RowOf(batch.position(i), is_kept.has_value());
      ++(row.value ? summary.count : summary.unknown);
      sink.OnPosition(row);
    }
    return true;
  }

  // An expression that fails beyond the limit is no error.
  bool MayBeKept() {
    try {
      return evaluator_.IsKept();
    } catch (const Error& error) {
      if (error.ran_out()) throw;
      return true;
    }
  }

  // REQUIRES: the evaluator is there.
  PositionRow RowOf(PositionView position, bool has_value = true) {
    PositionRow row = {.turn = TurnOf(position), .position = instance_.referee().Show(position)};
    if (has_value) row.value = IfKnown([&] { return evaluator_.Value().ToResult(); });
    for (const Datum& field : evaluator_.Fields()) row.fields.push_back(field.ToString());
    return row;
  }

  std::vector<std::string> LineTo(const PickedPosition& last) {
    Walk& walk = context_.Rewind();
    Referee& referee = instance_.referee();
    for (const Position& next :
         FindShortestPath(instance_.game(), *positions_, last.position, last.depth, budget_)) {
      const auto leads_there = [&](PositionView target, const Integer& /*points*/, bool /*again*/) {
        return instance_.tables().KeyOf(target) == next;
      };
      walk.Advance(RequireMove(FindMove(referee, walk.position(), budget_, leads_there)));
    }
    return {walk.labels().begin(), walk.labels().end()};
  }

  const SweepPlan& plan_;
  QueryContext& context_;
  GameInstance& instance_;
  Budget& budget_;
  std::shared_ptr<PositionSet> positions_;
  bool has_unknown_ = false;
  PositionEvaluator evaluator_;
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
  bool has_unknown = false;
  PositionsSummary summary = context.Checked([&] {
    auto lister = std::make_unique<PositionLister>(plan, context);
    has_unknown = lister->has_unknown();
    if (!plan.has_rows) return lister->AddUp();
    for_rows = std::move(lister);
    return PositionsSummary();
  });
  try {
    if (plan.has_rows) summary = for_rows->GiveRows(options.limit, sink);
  } catch (const Asymmetry& asymmetry) {
    throw Error(Reason::kBadRules, asymmetry.what());
  }
  context.Rewind();
  summary.subject = context.subject();
  summary.start = StateOf(context.instance(), summary.subject.packed);
  summary.has_unknown = has_unknown;
  const Game* part = context.instance().game().part_game();
  if (part != nullptr)
    summary.subject.notes.emplace_back("Sums of the same parts in another order count as one.");
  if ((part != nullptr ? part->traits() : context.instance().traits()).has_symmetry) {
    summary.subject.notes.emplace_back(
        "Positions that canonical makes equal count as one, and are seen in the form that it "
        "gives.");
  }
  return summary;
}

}  // namespace zermelo
