// Monte Carlo tree search with upper confidence bounds (UCT). A game goes down a tree of the moves
// tried so far, by the best average lead plus a bonus for having been tried little, and then on at
// random. One that is cut short, or meets UNKNOWN or a failure of the rules, counts as its points
// so far.

#include "core/engines/playouts/monte_carlo_search.h"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "core/base/error.h"

namespace zermelo {
namespace {

constexpr size_t kMostPlayoutPlies = 300;
constexpr uint32_t kGamesBeforeChildren = 4;
constexpr size_t kMostTreeNodes = size_t{1} << 22;

double Approximately(const Integer& score) {
  constexpr double kHuge = 1e100;
  return score.is_small() ? static_cast<double>(score.small())
                          : std::clamp(score.big().get_d(), -kHuge, kHuge);
}

}  // namespace

MonteCarloSearch::MonteCarloSearch(const Game& game, PositionView root, Budget& budget)
    : budget_(budget),
      referee_(game.NewReferee(budget)),
      root_(CopyOf(root)),
      nodes_(budget, 1),
      position_(root_),
      moves_(budget),
      path_(budget) {
  ListMoves();
  AddChildren(0);
}

// Returns false if the game is over, and then adds its outcome to the lead.
bool MonteCarloSearch::ListMoves() {
  budget_.Poll();
  moves_.Truncate(0);
  std::optional<Integer> outcome = referee_->Result(position_);
  if (!outcome) referee_->ListMoves(position_, 0, /*keeps_turn=*/true, moves_);
  if (!moves_.empty()) return true;
  const double worth = Approximately(outcome ? *outcome : referee_->Stuck(position_));
  lead_ += TurnOf(position_) == 0 ? worth : -worth;
  return false;
}

void MonteCarloSearch::Make(size_t move) {
  const double points = Approximately(moves_.points(move));
  lead_ += TurnOf(position_) == 0 ? points : -points;
  position_.assign(moves_.target(move).begin(), moves_.target(move).end());
}

void MonteCarloSearch::AddChildren(uint32_t parent) {
  const size_t first = nodes_.size();
  nodes_.Extend(first + moves_.size(), {});
  nodes_[parent].first_child = static_cast<uint32_t>(first);
}

template <typename Moves>
size_t MonteCarloSearch::Select(uint32_t parent, const Moves& moves) {
  const double side = TurnOf(position_) == 0 ? 1 : -1;
  const double spread = widest_lead_ * std::sqrt(2 * std::log(nodes_[parent].games + 1.0));
  return std::ranges::max(moves, {}, [&](size_t move) {
    const Node& child = nodes_[nodes_[parent].first_child + move];
    if (child.games == 0) return HUGE_VAL;
    return side * child.total / child.games + spread / std::sqrt(child.games);
  });
}

void MonteCarloSearch::Play(std::span<const size_t> first_moves) {
  for (size_t plies = 0; plies < kMostPlayoutPlies && ListMoves(); ++plies) {
    const uint32_t parent = path_.back();
    const bool is_in_tree = path_.size() > plies;
    if (is_in_tree && nodes_[parent].first_child == 0 &&
        nodes_[parent].games >= kGamesBeforeChildren && nodes_.size() < kMostTreeNodes) {
      AddChildren(parent);
    }
    if (!is_in_tree || nodes_[parent].first_child == 0) {
      Make(random_.Below(moves_.size()));
      continue;
    }
    const size_t move = plies == 0 ? Select(parent, first_moves)
                                   : Select(parent, std::views::iota(size_t{0}, moves_.size()));
    path_.push_back(static_cast<uint32_t>(nodes_[parent].first_child + move));
    Make(move);
  }
}

void MonteCarloSearch::PlayOut(std::span<const size_t> first_moves) {
  position_ = root_;
  lead_ = 0;
  path_.Truncate(0);
  path_.push_back(0);
  try {
    Play(first_moves);
  } catch (const Error& error) {
    if (error.ran_out()) throw;
  }
  widest_lead_ = std::max(widest_lead_, std::abs(lead_));
  for (const uint32_t node : path_) {
    nodes_[node].total += lead_;
    ++nodes_[node].games;
  }
}

size_t MonteCarloSearch::Favourite(std::span<const size_t> first_moves) const {
  const double side = TurnOf(root_) == 0 ? 1 : -1;
  return std::ranges::max(first_moves, {}, [&](size_t move) {
    const Node& child = nodes_[nodes_[0].first_child + move];
    return std::pair(child.games, side * child.total);
  });
}

}  // namespace zermelo
