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

constexpr uint64_t kLeastGames = 8;  // If each takes just its share of the work.
constexpr size_t kMostGames = 32;
constexpr uint64_t kMostShares = 4;  // That one entrant may spend on a game.
// The rules' order may be a hint from their author, and a change wastes some of what the table
// holds. So a challenger must beat this share of the cost.
constexpr double kCheaper = 0.8;
// Fewer random moves teach too little.
constexpr uint64_t kLeastMovesToLearn = 20'000;

template <typename Table>
class Race {
 public:
  explicit Race(Expander& expander) : expander_(expander) {}

  // The first is the one to beat.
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

  // The best of those that beat the first and for which `counts(ordering)` holds, if any.
  template <typename Counts>
  std::optional<Ordering> Winner(Counts counts) const {
    double least = entrants_.front().log_cost + static_cast<double>(games_) * std::log(kCheaper);
    std::optional<Ordering> winner;
    for (const Entrant& entrant : entrants_) {
      const std::optional<Ordering>& ordering = entrant.options.ordering;
      if (entrant.log_cost >= least || !ordering || !counts(*ordering)) continue;
      least = entrant.log_cost;
      winner = ordering;
    }
    return winner;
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
    double log_cost = 0;  // Of all games.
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
    for (Entrant& entrant : entrants_) {
      entrant.log_cost += std::log1p(entrant.judged.work) + std::log1p(entrant.judged.failures);
    }
  }

  Expander& expander_;
  std::deque<Entrant> entrants_;
  size_t games_ = 0;
};

// Those that differ from `base` in one way.
std::vector<Ordering> ChallengersOf(const Ordering& base, bool has_safe_replies,
                                    const BitWeights* weights) {
  using Replies = Ordering::Replies;
  using Ties = Ordering::Ties;
  std::vector<Ordering> challengers = {{Replies::kIgnored, base.ties, base.weights},
                                       {Replies::kOpen, base.ties, base.weights},
                                       {base.replies, Ties::kGiven},
                                       {base.replies, Ties::kBackwards}};
  if (has_safe_replies) challengers.push_back({Replies::kSafe, base.ties, base.weights});
  if (weights != nullptr && base.ties != Ties::kWeighed)
    challengers.push_back({base.replies, Ties::kWeighed, weights});
  std::erase(challengers, base);
  return challengers;
}

}  // namespace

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

  // The kernel pays even in the rules' order.
  if (kHasKernel) options.ordering = base;
  std::optional<Ordering> chosen = options.ordering;
  Race<Table> race(*expander);
  race.Enter(options);
  std::vector<Ordering> challengers =
      ChallengersOf(base, kHasKernel && games.has_met_result(), weights_.get());
  if (!options.ordering && !options.look_ahead) challengers.push_back(base);
  for (const Ordering& challenger : challengers) {
    options.ordering = challenger;
    race.Enter(options);
  }
  race.Run(games, std::move(line), work);

  const auto by_replies = race.Winner([&](const Ordering& one) { return one.ties == base.ties; });
  const auto by_ties =
      race.Winner([&](const Ordering& one) { return one.replies == base.replies; });
  if (by_replies || by_ties) {
    chosen = by_ties.value_or(base);
    chosen->replies = by_replies.value_or(base).replies;
  }
  return chosen;
}

template class OrderChooser<WinnerTable>;
template class OrderChooser<BoundsTable<DistanceScale>>;
template class OrderChooser<BoundsTable<SmallPointsScale>>;
template class OrderChooser<BoundsTable<PointsScale>>;

}  // namespace zermelo
