#include "core/search/enumeration.h"

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <utility>

#include "core/search/retrograde.h"
#include "core/search/scales.h"
#include "core/search/state_space.h"

namespace zermelo {
namespace {

using Id = StateSpace::Id;

// The ways of playing some number of plies, merged by the position and the margin that they reach.
class Ply {
 public:
  struct Arrival {
    Id id;
    Integer margin;  // The first player's lead, counted from the root.
    Integer ways;
  };

  explicit Ply(Budget& budget)
      : arrivals_(budget), first_of_(budget), others_(0, budget), place_of_(budget), big_(budget) {}

  void Add(Id id, const Integer& margin, const Integer& ways) {
    first_of_.Extend(id + 1, 0);
    uint32_t* place = &first_of_[id];
    if (*place == 0) {
      ++positions_;
    } else if (arrivals_[*place - 1].margin != margin) {
      Position key = {id};
      AppendInteger(margin, key);
      const Id other = others_.Add(key).id;
      place_of_.Extend(other + 1, 0);
      place = &place_of_[other];
    }
    if (*place == 0) {
      big_.Add(margin.heap_bytes());
      arrivals_.push_back({id, margin, 0});
      *place = static_cast<uint32_t>(arrivals_.size());
    }
    Integer& total = arrivals_[*place - 1].ways;
    big_.Remove(total.heap_bytes());
    total += ways;
    big_.Add(total.heap_bytes());
  }

  void Clear(Budget& budget) {
    for (const Arrival& arrival : arrivals_) first_of_[arrival.id] = 0;
    arrivals_.clear();
    if (others_.size() > 0) others_ = WordIndex(0, budget);
    place_of_.Truncate(0);
    big_.Clear();
    positions_ = 0;
  }

  const ChargedVector<Arrival>& arrivals() const { return arrivals_; }
  uint64_t positions() const { return positions_; }

 private:
  ChargedVector<Arrival> arrivals_;
  // Places in arrivals_, counted from 1: of each position's first margin, and of any further ones.
  Array<uint32_t> first_of_;
  WordIndex others_;
  Array<uint32_t> place_of_;
  Lease big_;
  uint64_t positions_ = 0;
};

class Enumeration {
 public:
  Enumeration(const Game& game, PositionView root, Integer margin, const CensusOptions& options,
              Budget& budget)
      : budget_(budget),
        options_(options),
        traits_(game.traits()),
        space_(game, root, budget),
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
      census.values = *census.cyclic ? SolveWithCycles() : SolveBackwards();
    }
    return census;
  }

 private:
  // While every move leads to a position of the next ply there can be no cycle, and one pass does
  // everything. The first move that does not makes it survey the whole game before going on.
  std::vector<uint64_t> CountPlies() {
    Array<uint64_t> by_ply(budget_);
    auto now = std::make_unique<Ply>(budget_);
    auto next = std::make_unique<Ply>(budget_);
    now->Add(StateSpace::kRoot, 0, 1);
    while (now->positions() > 0) {
      by_ply.push_back(now->positions());
      if (options_.depth && by_ply.size() > *options_.depth) break;
      const Id known = space_.size();
      for (const Ply::Arrival& arrival : now->arrivals()) Follow(arrival, *next);
      if (!options_.depth && !survey_ && next->positions() != space_.size() - known) {
        survey_ = space_.Complete();
        if (survey_->cyclic) return {};
        budget_.progress().SetPhase("counting games");
      }
      now->Clear(budget_);
      std::swap(now, next);
    }
    return {by_ply.begin(), by_ply.end()};
  }

  void Follow(const Ply::Arrival& arrival, Ply& next) {
    const bool second_moves = TurnOf(space_[arrival.id]) == 1;
    const auto with = [&](const Integer& points) {
      return second_moves ? arrival.margin - points : arrival.margin + points;
    };
    const std::optional<Integer> outcome = space_.Expand(arrival.id);
    tree_.nodes += arrival.ways;
    if (outcome) CountEnding(arrival, root_margin_ + with(*outcome));
    for (size_t i = 0; i < space_.targets().size(); ++i) {
      // Counting to a depth needs neither margins nor ways.
      options_.depth ? next.Add(space_.targets()[i], 0, 0)
                     : next.Add(space_.targets()[i], with(space_.moves().points(i)), arrival.ways);
    }
  }

  void CountEnding(const Ply::Arrival& arrival, const Integer& margin) {
    is_ending_.Extend(arrival.id + 1, false);
    if (!std::exchange(is_ending_[arrival.id], true)) ++endings_;
    tree_.games += arrival.ways;
    if (margin > 0) tree_.first_wins += arrival.ways;
    if (margin < 0) tree_.second_wins += arrival.ways;
    if (margin == 0) tree_.draws += arrival.ways;
    if (!traits_.scored) return;
    tree_.first_best = std::max(*tree_.first_best, margin);
    tree_.second_best = std::max(*tree_.second_best, -margin);
  }

  static void Count(int sign, ValueCounts& counts) {
    if (sign == 0) ++counts.drawn;
    if (sign > 0) ++counts.won;
    if (sign < 0) ++counts.lost;
  }

  ValueCounts SolveBackwards() {
    ValueCounts counts;
    PointsScale scale(budget_);
    Array<PointsScale::Stored> values(budget_, space_.size());
    for (Id left = space_.size(); left-- > 0;) {
      budget_.progress().SetFraction(1 - static_cast<double>(left) / space_.size());
      const Id id = survey_ ? survey_->order[left] : left;
      const std::optional<Integer> outcome = space_.Expand(id);
      PointsScale::Score best = outcome ? PointsScale::OfOutcome(*outcome) : PointsScale::Lowest();
      for (size_t i = 0; i < space_.targets().size(); ++i) {
        best =
            std::max(best, PointsScale::Up(scale.Unpack(values[space_.targets()[i]]),
                                           space_.moves().points(i), space_.moves().goes_again(i)));
      }
      values[id] = scale.Pack(best);
      Count(best.finite.sign(), counts);
    }
    return counts;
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
  Array<bool> is_ending_{budget_};
  uint64_t endings_ = 0;
};

}  // namespace

Census Enumerate(const Game& game, PositionView root, const Integer& margin,
                 const CensusOptions& options, Budget& budget) {
  if (!options.depth) {
    const double positions = game.LeastSizeFrom(root).positions;
    budget.Require(positions * 8 * static_cast<double>(root.size() + 2),
                   fmt::format("a census of {:.2g} positions or more", positions));
  }
  return Enumeration(game, root, margin, options, budget).Run();
}

}  // namespace zermelo
