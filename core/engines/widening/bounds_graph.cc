#include "core/engines/widening/bounds_graph.h"

#include <cstdlib>
#include <utility>

#include "core/base/error.h"
#include "core/engines/tuning.h"

namespace zermelo {

BoundsGraph::BoundsGraph(std::unique_ptr<Expander> expander, Goal goal)
    : expander_(std::move(expander)),
      scale_(expander_->traits().scored, budget()),
      is_exact_(scale_.is_scored() || goal == Goal::kFastest),
      index_(expander_->traits().position_words, budget()),
      nodes_(budget()),
      targets_(budget()),
      leads_(budget()),
      listed_(budget()) {
  expander_->GiveUnknown();
}

std::optional<BoundsGraph::Id> BoundsGraph::Find(PositionView position) {
  const std::optional<Id> id = index_.Find(expander_->KeyOf(position));
  return id < size() ? id : std::nullopt;
}

BoundsGraph::Id BoundsGraph::Add(PositionView position) {
  const Id id = index_.Add(expander_->KeyOf(position)).id;
  nodes_.Extend(index_.size(), {});
  return id;
}

ChargedVector<BoundsGraph::Option> BoundsGraph::OptionsAt(PositionView position) {
  listed_.Truncate(0);
  expander_->referee().ListMoves(position, 0, /*keeps_turn=*/true, listed_);
  ChargedVector<Option> options(budget());
  options.reserve(listed_.size());
  for (size_t i = 0; i < listed_.size(); ++i) {
    options.push_back({Add(listed_.target(i)), scale_.Of(listed_.points(i))});
  }
  return options;
}

// Calls `ask` with the position in asked_, unless it is UNKNOWN.
template <typename Ask>
void BoundsGraph::AskRules(Id id, Ask ask) {
  budget().Poll();
  asked_.assign(index_[id].begin(), index_[id].end());
  work_ += WorkOfPosition(asked_.size());
  try {
    expander_->referee().IsUnknown(asked_) ? SetUnknown(id) : ask();
  } catch (const Error& error) {
    if (error.ran_out()) throw;
    error.reason() == Reason::kUnknownOutcome ? SetUnknown(id)
                                              : void(nodes_[id].state = State::kFailed);
  }
}

void BoundsGraph::Probe(Id id) {
  AskRules(id, [&] {
    const std::optional<Integer> outcome = expander_->referee().Ending(asked_);
    outcome ? SetEnding(id, TurnOf(asked_), *outcome) : SetOpen(id);
  });
}

void BoundsGraph::Expand(Id id) {
  AskRules(id, [&] {
    const int turn = TurnOf(asked_);
    listed_.Truncate(0);
    if (const std::optional<Integer> outcome = expander_->Expand(asked_, listed_)) {
      SetEnding(id, turn, *outcome);
      return;
    }
    const size_t first = targets_.size();
    for (size_t i = 0; i < listed_.size(); ++i) {
      const auto [target, is_new] = index_.Add(listed_.target(i));
      if (is_new) key_words_ += listed_.target(i).size();
      AddMove(target, turn == 0 ? listed_.points(i) : -listed_.points(i));
    }
    nodes_.Extend(index_.size(), {});
    SetMoves(id, turn, first);
  });
}

void BoundsGraph::ExpandAll(std::span<const Id> ids) {
  if (!bulk_) bulk_.emplace(*expander_, SearchTuning().worth_sharing);
  try {
    bulk_->Explore({0, ids.size(), ids.data()}, index_,
                   [&](const Expansions& batch) { Take(batch); });
  } catch (const Error& error) {
    if (error.ran_out()) throw;
    Expand(bulk_->failed_at());
  }
}

void BoundsGraph::Take(const Expansions& batch) {
  const Edges& edges = batch.edges();
  nodes_.Extend(batch.numbered(), {});
  work_ += edges.size();
  for (size_t i = 0; i < edges.size(); ++i) {
    if (!edges.is_ending(i)) {
      const size_t first = targets_.size();
      for (const size_t move : edges.moves(i)) {
        AddMove(edges.targets[move], scale_.is_scored() ? edges.Lead(i, edges.points[move]) : 0);
      }
      SetMoves(edges.ids[i], edges.turns[i], first);
    } else if (edges.outcomes[i] == kUnknownOutcome) {
      SetUnknown(edges.ids[i]);
    } else {
      SetEnding(edges.ids[i], 0, edges.Lead(i, edges.outcomes[i]));
    }
  }
}

void BoundsGraph::Refail(Id id) {
  listed_.Truncate(0);
  expander_->Expand(CopyOf(index_[id]), listed_);
}

void BoundsGraph::SetEnding(Id id, int turn, const Integer& outcome) {
  const Worth worth = scale_.Of(outcome);
  Node& node = nodes_[id];
  node.sure[turn] = worth;
  node.sure[1 - turn] = -worth;
  node.state = State::kEnding;
}

void BoundsGraph::SetUnknown(Id id) {
  nodes_[id].state = State::kUnknown;
  MarkFinal(id);
}

// Nobody loses in fewer plies than one.
void BoundsGraph::SetOpen(Id id) {
  nodes_[id].state = State::kOpen;
  for (const int player : {0, 1}) Raise(id, player, scale_.Before(kWorst, 0));
}

void BoundsGraph::AddMove(Id target, const Integer& lead) {
  targets_.MakeRoom(1);
  if (scale_.is_scored()) leads_.push_back(scale_.Of(lead));
  targets_.push_back(target);
}

void BoundsGraph::SetMoves(Id id, int turn, size_t first) {
  SetOpen(id);
  Node& node = nodes_[id];
  node.first_move = first;
  node.move_count = static_cast<uint32_t>(targets_.size() - first);
  node.turn = static_cast<uint8_t>(turn);
  node.state = State::kExpanded;
}

void BoundsGraph::BackUp(Id id) {
  const int turn = nodes_[id].turn;
  Worth lower = kWorst;
  Worth upper = kWorst;
  for (const size_t move : moves(id)) {
    const Option option = {targets_[move], gain(move, turn)};
    lower = scale_.Max(lower, Lower(option, turn));
    upper = scale_.Max(upper, Upper(option, turn));
  }
  Raise(id, turn, lower);
  Raise(id, 1 - turn, -upper);
}

bool BoundsGraph::Matters(Id id, size_t move) {
  const int turn = nodes_[id].turn;
  return scale_.Less(Grade(nodes_[id].sure[turn]),
                     Grade(Upper({targets_[move], gain(move, turn)}, turn)));
}

Value BoundsGraph::ValueOf(Id id, int turn) const {
  const Worth worth = nodes_[id].sure[turn];
  if (scale_.is_scored()) return {*scale_.ScoreOf(worth)};
  if (!is_exact_ || worth == 0) return {SignOfWorth(worth)};
  return {SignOfWorth(worth), kBest - std::abs(worth)};
}

size_t BoundsGraph::bytes() const {
  constexpr size_t kBytesToSolve = 48;  // For each position, in the index and in a Region.
  return nodes_.size() * (sizeof(Node) + kBytesToSolve) + (key_words_ + 2 * targets_.size()) * 8;
}

}  // namespace zermelo
