// A census goes forward one ply at a time. For each position of the ply it keeps the number of ways
// to reach it, with each margin in a scored game, so the game tree is counted without being walked.
// Values are then found from the last ply back to the first. No edges are stored: the moves are
// made again. If a move leads back to an earlier ply, the positions are put in topological order
// first, and if they have none, retrograde analysis gives the values.

#include "core/engines/census/enumeration.h"

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <ranges>
#include <span>
#include <utility>

#include "core/engines/census/ply.h"
#include "core/engines/census/state_space.h"
#include "core/engines/retrograde/retrograde.h"
#include "core/tables/scales.h"

namespace zermelo {
namespace {

using Id = StateSpace::Id;

constexpr size_t kLargePly = size_t{1} << 20;

class Enumeration {
 public:
  Enumeration(const Game& game, PositionView root, Integer margin, const CensusOptions& options,
              Budget& budget, const SearchTuning& tuning)
      : budget_(budget),
        options_(options),
        traits_(game.traits()),
        space_(game, root, budget, tuning),
        root_margin_(std::move(margin)) {
    if (traits_.scored) tree_.first_best = tree_.second_best = 0;
  }

  Census Run() {
    budget_.progress().SetPhase("counting");
    Census census;
    census.by_ply = CountPlies();
    census.positions = space_.size();
    if (!options_.depth) {
      census.cyclic = survey_ && survey_->cyclic;
      census.endings = survey_ ? survey_->endings : endings_;
      if (!*census.cyclic) census.tree = tree_;
    }
    if (options_.values) {
      budget_.progress().SetPhase("solving every position");
      census.values = *census.cyclic ? SolveWithCycles() : SolveBackwards(census.by_ply);
    }
    return census;
  }

 private:
  // While every move leads to a position of the next ply there can be no cycle, and one pass does
  // everything. The first move that does not makes it survey the whole game before going on.
  std::vector<uint64_t> CountPlies() {
    Array<uint64_t> by_ply(budget_);
    auto now = std::make_unique<Ply>(traits_.scored, budget_);
    auto next = std::make_unique<Ply>(traits_.scored, budget_);
    now->Add(StateSpace::kRoot, 0, 1);
    while (now->positions() > 0) {
      by_ply.push_back(now->positions());
      if (options_.depth && by_ply.size() > *options_.depth) break;
      const Id known = space_.size();
      // Once the game narrows, the memory of its widest plies is better given back.
      if (next->size() > std::max(now->size(), kLargePly) && !survey_) {
        next = std::make_unique<Ply>(traits_.scored, budget_);
      }
      next->Reset(known);
      space_.Explore(
          now->size(), [&](size_t arrival) { return now->id(arrival); },
          [&](const Expansions& batch) { Follow(batch, *now, *next); });
      if (!options_.depth && !survey_ && next->positions() != space_.size() - known) {
        survey_ = space_.Complete();
        if (survey_->cyclic) return {};
        budget_.progress().SetPhase("counting games");
      }
      std::swap(now, next);
    }
    return {by_ply.begin(), by_ply.end()};
  }

  void Follow(const Expansions& batch, const Ply& now, Ply& next) {
    for (const Id target : batch.targets) next.Prefetch(target);
    if (options_.depth) {  // That needs neither margins nor ways.
      for (const Id target : batch.targets) next.Add(target, 0, 0);
      return;
    }
    for (size_t arrival = batch.first; const Expansions::Item& item : batch.items) {
      const Integer ways = now.ways(arrival);
      const auto with = [&](const Integer& points) {
        if (points.sign() == 0) return now.margin(arrival);
        const bool second_moves = TurnOf(batch.key(arrival - batch.first)) == 1;
        return second_moves ? now.margin(arrival) - points : now.margin(arrival) + points;
      };
      tree_.nodes += ways;
      if (item.outcome) {
        if (now.is_first(arrival)) ++endings_;
        CountEnding(ways, root_margin_ + with(*item.outcome));
      }
      for (size_t i = item.begin; i < item.end; ++i) {
        next.Add(batch.targets[i], traits_.scored ? with(batch.moves.points(i)) : 0, ways);
      }
      ++arrival;
    }
  }

  void CountEnding(const Integer& ways, const Integer& margin) {
    tree_.games += ways;
    if (margin > 0) tree_.first_wins += ways;
    if (margin < 0) tree_.second_wins += ways;
    if (margin == 0) tree_.draws += ways;
    if (!traits_.scored) return;
    tree_.first_best = std::max(*tree_.first_best, margin);
    tree_.second_best = std::max(*tree_.second_best, -margin);
  }

  static void Count(int sign, ValueCounts& counts) {
    if (sign == 0) ++counts.drawn;
    if (sign > 0) ++counts.won;
    if (sign < 0) ++counts.lost;
  }

  // Calls `solve(id, item, batch)` for each position after those that it leads to, from many
  // threads.
  template <typename Solve>
  void GoBackwards(std::span<const uint64_t> by_ply, Solve solve) {
    const std::span<const uint64_t> levels = survey_ ? survey_->level_sizes : by_ply;
    size_t first = space_.size();
    for (const uint64_t count : std::views::reverse(levels)) {
      budget_.progress().SetFraction(1 - static_cast<double>(first) / space_.size());
      first -= count;
      const auto id_at = [&](size_t place) {
        return survey_ ? survey_->order[first + place] : static_cast<Id>(first + place);
      };
      space_.Revisit(count, id_at, [&](const Expansions& batch) {
        for (size_t i = 0; i < batch.items.size(); ++i)
          solve(id_at(batch.first + i), batch.items[i], batch);
      });
    }
  }

  ValueCounts SolveBackwards(std::span<const uint64_t> by_ply) {
    Array<int8_t> signs(budget_, space_.size());
    PointsScale scale(budget_);
    Array<PointsScale::Stored> scores(budget_, traits_.scored ? space_.size() : 0);
    const auto find_winner = [&](Id id, const Expansions::Item& item, const Expansions& batch) {
      int best = item.outcome ? item.outcome->sign() : kLoss;
      for (size_t i = item.begin; i < item.end; ++i) {
        best = std::max(best, signs[batch.targets[i]] * (batch.moves.goes_again(i) ? 1 : -1));
      }
      signs[id] = static_cast<int8_t>(best);
    };
    const auto find_score = [&](Id id, const Expansions::Item& item, const Expansions& batch) {
      auto best = item.outcome ? PointsScale::OfOutcome(*item.outcome) : PointsScale::Lowest();
      for (size_t i = item.begin; i < item.end; ++i) {
        best = std::max(best, PointsScale::Up(scale.Unpack(scores[batch.targets[i]]),
                                              batch.moves.points(i), batch.moves.goes_again(i)));
      }
      scores[id] = scale.Pack(best);
      signs[id] = static_cast<int8_t>(best.finite.sign());
    };
    traits_.scored ? GoBackwards(by_ply, find_score) : GoBackwards(by_ply, find_winner);
    const auto count = [&](int sign) {
      return static_cast<uint64_t>(std::ranges::count(signs, sign));
    };
    return {count(kWin), count(kLoss), count(kDraw)};
  }

  ValueCounts SolveWithCycles() {
    ValueCounts counts;
    const std::unique_ptr<Solver> solver = NewRetrogradeSolver(space_.expander());
    for (Id id = 0; id < space_.size(); ++id) {
      budget_.Poll();
      Count(solver->Solve(space_[id]).score.sign(), counts);
    }
    return counts;
  }

  Budget& budget_;
  CensusOptions options_;
  Traits traits_;
  StateSpace space_;
  Integer root_margin_;
  std::optional<StateSpace::Survey> survey_;
  TreeCounts tree_;
  uint64_t endings_ = 0;
};

}  // namespace

Census Enumerate(const Game& game, PositionView root, const Integer& margin,
                 const CensusOptions& options, Budget& budget, const SearchTuning& tuning) {
  if (!options.depth) {
    const double positions = game.LeastSizeFrom(root).positions;
    budget.Require(positions * 8 * static_cast<double>(root.size() + 2),
                   fmt::format("a census of {:.2g} positions or more", positions));
  }
  return Enumeration(game, root, margin, options, budget, tuning).Run();
}

}  // namespace zermelo
