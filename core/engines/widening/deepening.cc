// At each depth, each player in turn claims a little more than is sure so far, and a null-window
// search tests that. One move proves a claim where it is that player's turn, and one refutes it
// where it is the other's. Whatever lies beyond the depth refutes it too, so a cycle needs no rule
// of its own, and only bounds that are true are ever stored.

#include "core/engines/widening/deepening.h"

#include <algorithm>
#include <utility>

namespace zermelo {
namespace {

constexpr Worth kAnyScore = kWorst + 1;

}  // namespace

Deepening::Deepening(BoundsGraph& graph)
    : graph_(graph),
      frames_(graph.budget()),
      failed_index_(1, graph.budget()),
      failed_(graph.budget()) {}

void Deepening::Restart() {
  depth_ = 0;
  step_ = 1;
  work_at_depth_ = work_before_ = 0;
}

// Where a ply more adds little work, the steps grow, which keeps the whole linear.
void Deepening::Run(Id root, std::span<const Id> others, uint64_t work, uint32_t most_depth) {
  work_end_ = graph_.work() + work;
  while (depth_ < most_depth && !graph_.IsSettled(root)) {
    const uint32_t depth = std::min(depth_ + step_, most_depth);
    const uint64_t before = graph_.work();
    graph_.AddWork();
    const bool is_done = Improve(root, depth) && std::ranges::all_of(others, [&](Id other) {
                           return Improve(other, depth - 1);
                         });
    if (graph_[root].state == BoundsGraph::State::kExpanded) graph_.BackUp(root);
    work_at_depth_ += graph_.work() - before;
    if (!is_done) return;
    depth_ = depth;
    step_ = 8 * work_at_depth_ < work_before_ ? 2 * step_ : (step_ + 1) / 2;
    work_before_ += std::exchange(work_at_depth_, 0);
  }
}

// Returns false if the work ran out.
bool Deepening::Improve(Id id, uint32_t depth) {
  for (player_ = 0; player_ < 2; ++player_) {
    while (!graph_.IsSettled(id)) {
      const std::optional<bool> holds = Test({NextNeed(id), id, depth});
      if (!holds) return false;
      if (!*holds) break;
    }
  }
  return true;
}

Worth Deepening::NextNeed(Id id) {
  const Worth sure = graph_[id].sure[player_];
  if (!graph_.scale().is_scored()) return sure < 0 ? 0 : sure + 1;
  return sure == kWorst ? kAnyScore : graph_.scale().Sum(sure, 1);
}

// Gives nothing if the work ran out.
std::optional<bool> Deepening::Test(const Claim& claim) {
  frames_.Truncate(0);
  std::optional<bool> holds = Enter(claim);  // Of the last move that was tried.
  while (!frames_.empty()) {
    if (graph_.work() >= work_end_) return std::nullopt;
    Frame& frame = frames_.back();
    const auto [need, id, depth] = frame.claim;
    const BoundsGraph::Node& node = graph_[id];
    if (holds == std::cmp_equal(node.turn, player_) ||
        frame.next_move == node.first_move + node.move_count) {
      holds = Leave();
      continue;
    }
    const size_t move = frame.next_move++;
    const Worth after =
        need == kAnyScore ? need : graph_.scale().After(need, graph_.gain(move, player_));
    holds = Enter({after, graph_.target(move), depth - 1});
  }
  return holds;
}

// What the bounds say of it.
std::optional<bool> Deepening::LookUp(const Claim& claim) {
  const BoundsGraph::Node& node = graph_[claim.id];
  if (!graph_.scale().Less(node.sure[player_], claim.need)) return true;
  if (node.is_final || node.state == BoundsGraph::State::kFailed ||
      graph_.scale().Less(-node.sure[1 - player_], claim.need)) {
    return false;
  }
  return std::nullopt;
}

// Pushes a frame, unless it can tell at once.
std::optional<bool> Deepening::Enter(const Claim& claim) {
  if (const std::optional<bool> known = LookUp(claim)) return known;
  if (claim.depth == 0) {
    if (graph_[claim.id].state == BoundsGraph::State::kUnasked) graph_.Probe(claim.id);
    return LookUp(claim).value_or(false);
  }
  if (graph_[claim.id].is_frontier()) {
    graph_.Expand(claim.id);
  } else {
    const uint64_t key = KeyOf(claim.id);
    if (const auto i = failed_index_.Find({&key, 1});
        i && claim.depth <= failed_[*i].depth &&
        !graph_.scale().Less(claim.need, failed_[*i].need)) {
      return false;
    }
    graph_.AddWork();
  }
  if (graph_[claim.id].state == BoundsGraph::State::kExpanded) graph_.BackUp(claim.id);
  const std::optional<bool> known = LookUp(claim);
  if (!known) frames_.push_back({claim, graph_[claim.id].first_move});
  return known;
}

bool Deepening::Leave() {
  const Claim claim = frames_.back().claim;
  frames_.Truncate(frames_.size() - 1);
  graph_.BackUp(claim.id);
  if (const std::optional<bool> known = LookUp(claim)) return *known;
  const uint64_t key = KeyOf(claim.id);
  failed_.MakeRoom(1);
  const auto [i, is_new] = failed_index_.Add({&key, 1});
  is_new ? failed_.push_back(claim) : void(failed_[i] = claim);
  return false;
}

}  // namespace zermelo
