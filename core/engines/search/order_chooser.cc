// No ordering suits every game, so they race. The entrants are the ordering in use, and those that
// differ from it in how they count replies or in how they break ties. Each solves the last position
// of a random game, then the one before it, and so on, until they have done their share of work.
//
// The real search is far larger than these, and what an ordering saves grows with the depth, while
// what it costs for each position does not. So an entrant is judged by its work, times the
// number of positions at which every move failed, which is the size of its proofs.

#include "core/engines/search/order_chooser.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <ranges>
#include <type_traits>
#include <vector>

#include "core/engines/search/random_games.h"

namespace zermelo {
namespace {

constexpr uint64_t kGrowth = 6;  // Of the search's work, from one race to the next.
// A race costs as much as a search of this much work, and grows by a power of the search's growth.
constexpr double kEvenWork = 100'000;
constexpr double kRacePower = 0.7;

constexpr uint64_t kLeastGames = 12;  // If each takes just its share of the work.
constexpr size_t kMostGames = 32;
constexpr uint64_t kMostShares = 4;  // That one entrant may spend on a game.
constexpr double kLazyStart = 0.3;
constexpr double kMostLogRatio = 2;  // That one game counts for.
// Fewer random moves teach too little.
constexpr uint64_t kLeastMovesToLearn = 20'000;

template <typename Table>
class Race {
 public:
  explicit Race(Expander& expander) : expander_(expander) {}

  void Enter(const SearchOptions& options) { entrants_.emplace_back(expander_, options); }

  void Run(RandomGames& games, std::vector<Position> line, uint64_t work) {
    const uint64_t share = work / kLeastGames / entrants_.size();
    const uint64_t moves_before = games.moves_made();
    while (!line.empty()) {
      RunBackFromTheEnd(line, share);
      uint64_t spent = AlphaBeta<Table>::kMoveWork * (games.moves_made() - moves_before);
      for (const Entrant& entrant : entrants_) spent += entrant.search.effort().work;
      if (++games_ == kMostGames || spent >= work) break;
      line = games.PlayCarefully();
    }
  }

  // The logarithm of an entrant's cost, as against the first's, if it has entered.
  std::optional<double> CostOf(const std::optional<Ordering>& ordering) const {
    for (const Entrant& entrant : entrants_) {
      if (entrant.options.ordering == ordering)
        return entrant.log_cost / static_cast<double>(games_);
    }
    return std::nullopt;
  }

 private:
  struct Entrant {
    Entrant(Expander& expander, const SearchOptions& given)
        : table(expander.key_shape(), expander.budget()), search(expander, table), options(given) {}

    SearchEffort Spent() const {
      return {search.effort().work - before.work, search.effort().failures - before.failures};
    }

    // Returns false if the game's work would pass `most`.
    bool Solve(PositionView key, uint64_t most) {
      using Scale = Table::Scale;
      table.NextPass();
      if constexpr (Scale::kScored) {
        search.Begin(key, Scale::Lowest(), Scale::Highest(), options);
      } else {
        search.Begin(key, 0, 1, options);
      }
      while (!search.Advance()) {
        if (Spent().work > most) return false;
        if (const auto blocked = search.blocked_by()) table.MakeRoom(*blocked);
      }
      return true;
    }

    Table table;
    AlphaBeta<Table> search;
    SearchOptions options;
    SearchEffort before;  // This game.
    SearchEffort judged;  // Of this game.
    double log_cost = 0;  // Of all games, less the first entrant's.
  };

  // A position that none can solve is left out. Otherwise those that fail are charged what they
  // have spent, and a proof as large as the smallest found.
  void RunBackFromTheEnd(const std::vector<Position>& line, uint64_t share) {
    for (Entrant& entrant : entrants_) {
      entrant.table.Clear();
      entrant.before = entrant.search.effort();
      entrant.judged = {};
    }
    for (const Position& key : std::views::reverse(line)) {
      std::optional<uint64_t> smallest_proof;
      bool goes_on = true;
      uint64_t work = 0;
      for (Entrant& entrant : entrants_) {
        if (entrant.Solve(key, kMostShares * share)) {
          smallest_proof = std::min(smallest_proof.value_or(UINT64_MAX), entrant.Spent().failures);
        } else {
          goes_on = false;
        }
        work += entrant.Spent().work;
      }
      if (!smallest_proof) break;
      for (Entrant& entrant : entrants_) {
        entrant.judged = {entrant.Spent().work,
                          std::max(entrant.Spent().failures, *smallest_proof)};
      }
      if (!goes_on || work >= share * entrants_.size() / 2) break;
    }
    const auto log_cost = [](const Entrant& entrant) {
      return std::log1p(entrant.judged.work) + std::log1p(entrant.judged.failures);
    };
    const double first = log_cost(entrants_.front());
    for (Entrant& entrant : entrants_) {
      entrant.log_cost += std::clamp(log_cost(entrant) - first, -kMostLogRatio, kMostLogRatio);
    }
  }

  Expander& expander_;
  std::deque<Entrant> entrants_;
  size_t games_ = 0;
};

// Those that differ from `base` only in their replies, and those that differ only in their ties.
std::array<Ordering, 3> WithEachReplies(const Ordering& base) {
  return {{{Ordering::Replies::kIgnored, base.ties, base.weights},
           {Ordering::Replies::kOpen, base.ties, base.weights},
           {Ordering::Replies::kSafe, base.ties, base.weights}}};
}
std::array<Ordering, 3> WithEachTies(const Ordering& base, const BitWeights* weights) {
  return {{{base.replies, Ordering::Ties::kGiven},
           {base.replies, Ordering::Ties::kBackwards},
           {base.replies, Ordering::Ties::kWeighed, weights}}};
}

}  // namespace

void Standings::Add(const std::array<std::optional<double>, 3>& costs) {
  constexpr double kLatest = 0.6;
  for (size_t i = 0; i < costs.size(); ++i) {
    const std::optional<double>& ran = costs[i];
    if (!ran) continue;
    const double cost = *ran - costs[0].value_or(0);
    costs_[i] = std::lerp(costs_[i].value_or(cost), cost, kLatest);
  }
}

// A change wastes some of what the table holds, so the current choice has a start, as the favourite
// does.
size_t Standings::Leader(size_t current) const {
  constexpr double kStart = 0.12;
  const auto handicapped = [&](size_t i) {
    return costs_[i].value_or(HUGE_VAL) - (i == current ? kStart : 0) -
           (i == favourite_ ? kStart : 0);
  };
  size_t leader = current;
  for (size_t i = 0; i < costs_.size(); ++i) {
    if (handicapped(i) < handicapped(leader)) leader = i;
  }
  return leader;
}

template <typename Table>
std::optional<Ordering> OrderChooser<Table>::Reconsider(PositionView key,
                                                        const SearchOptions& options) {
  deepest_ = std::max(deepest_, search_.depth());
  const uint64_t work = search_.effort().work;
  if (search_.positions() < positions_before_ || work < work_before_ ||
      deepest_ > RandomGames::kMostPlies || expander_.game() == nullptr) {
    return std::nullopt;
  }
  work_before_ = kGrowth * work;
  const double allowed = kEvenWork * std::pow(static_cast<double>(work) / kEvenWork, kRacePower);
  try {
    const std::optional<Ordering> chosen = Choose(key, options, static_cast<uint64_t>(allowed));
    return chosen == options.ordering ? std::nullopt : chosen;
  } catch (const Error&) {
    return std::nullopt;  // If it matters, the search itself will meet it.
  } catch (const SmallPointsScale::Overflow&) {
    return std::nullopt;
  }
}

template <typename Table>
std::optional<Ordering> OrderChooser<Table>::Choose(PositionView key, SearchOptions options,
                                                    uint64_t work) {
  constexpr bool kHasKernel = std::is_same_v<Table, WinnerTable>;
  // A fork has no VisitHook to cut the race short.
  const std::unique_ptr<Expander> expander = expander_.Fork(expander_.budget());
  RandomGames games(*expander, key, /*seed=*/races_++);
  std::vector<Position> line = games.PlayCarefully();
  if (line.empty()) return std::nullopt;
  const Ordering base = options.ordering.value_or(Ordering());
  if (const uint64_t moves = work / 4;
      base.ties != Ordering::Ties::kWeighed && moves >= kLeastMovesToLearn) {
    weights_ = games.LearnWeights(moves);
  }

  const std::array<Ordering, 3> by_replies = WithEachReplies(base);
  const std::array<Ordering, 3> by_ties = WithEachTies(base, weights_.get());
  const bool is_lazy = !options.ordering && !options.look_ahead;
  has_safe_replies_ = has_safe_replies_ || (kHasKernel && games.has_met_result());
  Race<Table> race(*expander);
  const auto enter = [&](const std::optional<Ordering>& ordering) {
    options.ordering = ordering;
    race.Enter(options);
  };
  enter(base);
  if (is_lazy) enter(std::nullopt);
  for (const Ordering& one : by_replies) {
    if (one != base && (one.replies != Ordering::Replies::kSafe || has_safe_replies_)) enter(one);
  }
  for (const Ordering& one : by_ties) {
    if (one.ties != base.ties && (one.ties != Ordering::Ties::kWeighed || weights_ != nullptr))
      enter(one);
  }
  race.Run(games, std::move(line), work);

  const auto costs_of = [&](const std::array<Ordering, 3>& three) {
    return std::array{race.CostOf(three[0]), race.CostOf(three[1]), race.CostOf(three[2])};
  };
  replies_.Add(costs_of(by_replies));
  ties_.Add(costs_of(by_ties));
  const size_t replies = replies_.Leader(static_cast<size_t>(base.replies));
  const size_t ties = ties_.Leader(static_cast<size_t>(base.ties));
  // Counts cannot show how dear a move is, so it takes a clear gain to stop making them lazily.
  const double cost =
      race.CostOf(by_replies[replies]).value_or(0) + race.CostOf(by_ties[ties]).value_or(0);
  if (is_lazy && cost > race.CostOf(std::nullopt).value_or(0) - kLazyStart) return std::nullopt;
  return WithEachReplies(by_ties[ties])[replies];
}

template class OrderChooser<WinnerTable>;
template class OrderChooser<BoundsTable<DistanceScale>>;
template class OrderChooser<BoundsTable<SmallPointsScale>>;
template class OrderChooser<BoundsTable<PointsScale>>;

}  // namespace zermelo
