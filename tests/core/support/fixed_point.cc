#include "tests/core/support/fixed_point.h"

#include <algorithm>
#include <set>
#include <utility>

#include "tests/core/support/graph_game.h"

namespace zermelo::testing {
namespace {

// A position with what a player has gained on the way to it.
struct Standing {
  size_t node;
  Integer gain;
  bool is_own = false;
  bool is_frontier = false;
  std::vector<size_t> next;  // An ending leads to itself.
};

// The standings from which the player can make sure that the gain is at last always `need` or more.
std::vector<bool> CanSecure(const std::vector<Standing>& standings, const Integer& need) {
  const auto forces = [&](const Standing& standing, const std::vector<bool>& set) {
    const auto is_in = [&](size_t next) { return set[next]; };
    return standing.is_own ? std::ranges::any_of(standing.next, is_in)
                           : std::ranges::all_of(standing.next, is_in);
  };
  for (std::vector<bool> won(standings.size());;) {
    std::vector<bool> safe(standings.size(), true);
    for (std::vector<bool> before; before != safe;) {
      before = safe;
      for (size_t i = 0; i < standings.size(); ++i) {
        const Standing& at = standings[i];
        safe[i] = !at.is_frontier && (forces(at, won) || (at.gain >= need && forces(at, safe)));
      }
    }
    if (std::exchange(won, safe) == safe) return won;
  }
}

}  // namespace

FixedPoint::FixedPoint(const Game& game, PositionView root) : is_scored_(game.traits().scored) {
  Budget budget;
  const std::unique_ptr<Referee> referee = game.NewReferee(budget);
  std::vector<Position> positions = {CopyOf(root)};
  for (size_t i = 0; i < positions.size(); ++i) {
    Node& node = nodes_.emplace_back(Node{positions[i]});
    const auto lead = [&](const Integer& gain) {
      return TurnOf(node.position) == 0 ? gain : -gain;
    };
    node.is_frontier = IsOnEndlessLine(node.position) || referee->IsUnknown(node.position);
    if (node.is_frontier) continue;
    if (const std::optional<Integer> outcome = referee->Ending(node.position)) {
      node.lead = lead(*outcome);
      continue;
    }
    referee->Moves(node.position, [&](const MoveView& move) {
      const size_t target = std::ranges::find(positions, CopyOf(move.target)) - positions.begin();
      if (target == positions.size()) positions.push_back(CopyOf(move.target));
      node.edges.push_back({target, lead(move.points)});
      return true;
    });
  }
}

bool FixedPoint::HasCycleWithPoints() const {
  for (size_t from = 0; from < nodes_.size(); ++from) {
    std::set<size_t> reached;
    for (const Edge& edge : nodes_[from].edges) {
      if (edge.lead != 0) reached.insert(edge.target);
    }
    for (size_t size = 0; std::exchange(size, reached.size()) != reached.size();) {
      for (const size_t node : std::set(reached)) {
        for (const Edge& edge : nodes_[node].edges) reached.insert(edge.target);
      }
    }
    if (reached.contains(from)) return true;
  }
  return false;
}

std::optional<int64_t> FixedPoint::PliesToWin(size_t node, int player, bool wins_frontier) const {
  std::vector<bool> won(nodes_.size());
  for (int64_t plies = 0; plies <= std::ssize(nodes_); ++plies) {
    const std::vector<bool> before = won;
    const auto was_won = [&](const Edge& edge) { return before[edge.target]; };
    for (size_t i = 0; i < nodes_.size(); ++i) {
      const Node& at = nodes_[i];
      if (at.edges.empty()) {
        won[i] = at.is_frontier ? wins_frontier : at.lead == (player == 0 ? kWin : kLoss);
      } else {
        won[i] = TurnOf(at.position) == player ? std::ranges::any_of(at.edges, was_won)
                                               : std::ranges::all_of(at.edges, was_won);
      }
    }
    if (won[node]) return plies;
  }
  return std::nullopt;
}

std::optional<Integer> FixedPoint::SureGain(size_t node, int player) const {
  const auto gain_of = [&](const Integer& lead) { return player == 0 ? lead : -lead; };
  std::vector<Standing> standings = {{node, 0}};
  std::map<std::pair<size_t, Integer>, size_t> numbers = {{{node, 0}, 0}};
  std::set<Integer> gains;
  for (size_t i = 0; i < standings.size(); ++i) {
    const Node& at = nodes_[standings[i].node];
    standings[i].is_own = TurnOf(at.position) == player;
    standings[i].is_frontier = at.is_frontier;
    if (at.lead) {
      standings[i].gain += gain_of(*at.lead);
      standings[i].next = {i};
    }
    for (const Edge& edge : at.edges) {
      const Integer gain = standings[i].gain + gain_of(edge.lead);
      const auto [entry, is_new] = numbers.emplace(std::pair(edge.target, gain), standings.size());
      if (is_new) standings.push_back({edge.target, gain});
      standings[i].next.push_back(entry->second);
    }
    gains.insert(standings[i].gain);
  }
  const auto beyond = std::ranges::partition_point(
      gains, [&](const Integer& need) -> bool { return CanSecure(standings, need)[0]; });
  return beyond == gains.begin() ? std::nullopt : std::optional(*std::prev(beyond));
}

std::optional<Value> FixedPoint::ValueOf(size_t node, Goal goal) const {
  const int turn = TurnOf(nodes_[node].position);
  if (is_scored_) {
    const std::optional<Integer> own = SureGain(node, turn);
    return own && SureGain(node, 1 - turn) == -*own ? std::optional(Value{*own}) : std::nullopt;
  }
  for (const int player : {0, 1}) {
    const std::optional<int64_t> plies = PliesToWin(node, player, false);
    if (!plies) continue;
    const int outcome = player == turn ? kWin : kLoss;
    if (goal == Goal::kValue) return Value{outcome};
    if (plies != PliesToWin(node, player, true)) return std::nullopt;
    return Value{outcome, plies};
  }
  if (PliesToWin(node, 0, true) || PliesToWin(node, 1, true)) return std::nullopt;
  return Value{kDraw};
}

}  // namespace zermelo::testing
