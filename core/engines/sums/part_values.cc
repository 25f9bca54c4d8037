#include "core/engines/sums/part_values.h"

#include <utility>

#include "absl/cleanup/cleanup.h"
#include "core/game/sum.h"

namespace zermelo {
namespace {

constexpr uint64_t kWorkPerMove = 10;

[[noreturn]] void RefusePart(const char* why) { throw Error(Reason::kBadRequest, why); }

}  // namespace

// Outside a sum, `canonical` need only suit play in which the turn passes.
PartValues::PartValues(const Game& game, Evaluate evaluate, WorkLimit& work)
    : work_(work),
      traits_(RulesOfPart(game).traits()),
      uses_symmetry_(traits_.has_symmetry && (traits_.splits || !traits_.turn_matters)),
      referee_(RulesOfPart(game).NewReferee(work.budget())),
      evaluate_(std::move(evaluate)),
      index_(traits_.position_words, work.budget()),
      parts_(work.budget()),
      frames_(work.budget()),
      listed_(work.budget()),
      moves_(work.budget()) {}

Summands PartValues::Of(PositionView position) {
  Summands values;
  const auto add = [&](PositionView part) { values.push_back(ValueOf(IdOf(part))); };
  traits_.splits ? ForEachPart(position, add) : add(position);
  return values;
}

PartValues::Id PartValues::Add(PositionView part) {
  parts_.MakeRoom(1);
  const auto [id, is_new] = index_.Add(part);
  if (is_new) parts_.push_back({kEndOfMove});
  return id;
}

// Of its representative, which is remembered, as `canonical` can be dear.
PartValues::Id PartValues::IdOf(PositionView part) {
  Position key = CopyOf(part);
  key[0] &= ~uint64_t{1};
  const Id id = Add(key);
  if (!uses_symmetry_) return id;
  if (parts_[id].representative == kEndOfMove) {
    try {
      referee_->Canonicalize(key);
    } catch (const Error& error) {
      if (error.ran_out()) throw;
      throw PartHasNoValue(error, index_[id]);
    }
    const Id representative = Add(key);
    parts_[id].representative = representative;
  }
  return parts_[id].representative;
}

PartValue PartValues::ValueOf(Id root) {
  const absl::Cleanup drop = [&] {
    for (const Frame& frame : frames_) parts_[frame.id].value = kUnvalued;
    frames_.Truncate(0);
    listed_.Truncate(0);
  };
  if (parts_[root].value == kUnvalued) Push(root);
  while (!frames_.empty()) {
    Frame& frame = frames_.back();
    if (frame.next == listed_.size()) {
      Finish(frame);
      continue;
    }
    const Id id = listed_[frame.next++];
    if (id >= kEndOfTurn) continue;
    if (parts_[id].value == kUnvalued) {
      Push(id);
    } else if (parts_[id].value == kWaiting) {
      throw PartHasNoValue(Error(Reason::kBadRequest, "a position can come back"), index_[id]);
    }
  }
  return parts_[root].value;
}

void PartValues::Push(Id id) {
  frames_.push_back({id, listed_.size(), listed_.size()});
  parts_[id].value = kWaiting;
  work_.budget().progress().AddPositions(1);
  Position part = CopyOf(index_[id]);
  const auto add = [&](PositionView left) { listed_.push_back(IdOf(left)); };
  for (int turn = 0; turn < (traits_.turn_matters ? 2 : 1); ++turn) {
    part[0] |= turn;
    try {
      ListMoves(part);
    } catch (const Error& error) {
      if (error.ran_out()) throw;
      throw PartHasNoValue(error, part);
    }
    work_.Spend(kWorkPerMove * (moves_.size() + 1));
    for (size_t i = 0; i < moves_.size(); ++i) {
      traits_.splits ? ForEachPart(moves_.target(i), add) : add(moves_.target(i));
      listed_.push_back(kEndOfMove);
    }
    listed_.push_back(kEndOfTurn);
  }
}

void PartValues::ListMoves(PositionView part) {
  moves_.Truncate(0);
  std::optional<Integer> outcome = referee_->Result(part);
  if (!outcome) referee_->ListMoves(part, 0, /*keeps_turn=*/true, moves_);
  if (traits_.splits) return;
  if (!outcome && moves_.empty()) outcome = referee_->Stuck(part);
  if (outcome == kDraw) RefusePart("it can end in a draw");
  if (outcome == kWin)
    RefusePart("it can end in a win for the player to move, so the last move does not always win");
  for (size_t i = 0; i < moves_.size(); ++i) {
    if (moves_.goes_again(i)) RefusePart("a move keeps the turn, so the players do not alternate");
  }
}

void PartValues::Finish(const Frame& frame) {
  size_t place = frame.first;
  for (int turn = 0; turn < (traits_.turn_matters ? 2 : 1); ++turn, ++place) {
    options_[turn].clear();
    for (; listed_[place] != kEndOfTurn; ++place) {
      Summands& left = options_[turn].emplace_back();
      for (; listed_[place] != kEndOfMove; ++place) left.push_back(parts_[listed_[place]].value);
    }
  }
  if (!traits_.turn_matters) options_[1] = options_[0];
  parts_[frame.id].value = evaluate_(options_);
  listed_.Truncate(frame.first);
  frames_.Truncate(frames_.size() - 1);
}

}  // namespace zermelo
