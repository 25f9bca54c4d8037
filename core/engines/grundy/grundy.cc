// A part's Grundy value is the least number that none of its moves reaches, where a move reaches
// the exclusive or of the values of the parts that it leaves. The recursion is a stack of parts,
// the agenda. If a part's moves lead to parts with no value yet, it pushes them and waits, and
// makes its moves again when it is back on top. To meet a part that is waiting is to have found a
// cycle.

#include "core/engines/grundy/grundy.h"

#include <algorithm>
#include <bit>
#include <span>

#include "absl/container/flat_hash_set.h"
#include "core/game/fault.h"
#include "core/game/sum.h"

namespace zermelo {

GrundyTable::GrundyTable(const Game& game, Budget& budget)
    : budget_(budget),
      rules_(game.part_game() != nullptr ? *game.part_game() : game),
      traits_(rules_.traits()),
      referee_(rules_.NewReferee(budget)),
      symmetry_(traits_.has_symmetry ? rules_.NewReferee(budget) : nullptr),
      index_(traits_.position_words, budget),
      values_(budget),
      agenda_(budget),
      dense_(budget),
      reached_(budget, 2) {}

uint32_t GrundyTable::Of(PositionView position) {
  if (!traits_.splits) return OfPart(position);
  uint32_t total = 0;
  ForEachPart(position, [&](PositionView part) { total ^= OfPart(part); });
  return total;
}

uint32_t GrundyTable::OfPart(PositionView part) {
  if (const uint32_t value = QuickValue(part); value != kUnknown) return value;
  const Id id = IdOf(part);
  if (values_[id] != kUnknown) return Remember(part, values_[id]);
  agenda_.push_back(id);
  try {
    Traced([&] { Finish(); }, [&] { return CurrentPath(); });
  } catch (Error& error) {
    if (auto* fault = dynamic_cast<Fault*>(&error)) fault->of_parts = traits_.splits;
    for (const Id left : agenda_) {
      if (values_[left] == kWaiting) values_[left] = kUnknown;
    }
    agenda_.Truncate(0);
    throw;
  }
  return values_[id];
}

GrundyTable::Id GrundyTable::IdOf(PositionView part) {
  Position key;
  if (symmetry_ != nullptr || TurnOf(part) != 0) {
    key = CopyOf(part);
    key[0] &= ~uint64_t{1};
    if (symmetry_ != nullptr) symmetry_->Canonicalize(key);
    part = key;
  }
  values_.MakeRoom(1);
  const auto [id, is_new] = index_.Add(part);
  if (is_new) values_.push_back(kUnknown);
  return id;
}

void GrundyTable::Finish() {
  while (!agenda_.empty()) {
    budget_.Poll();
    const Id id = agenda_.back();
    if (values_[id] < kWaiting || TryToValue(id)) agenda_.Truncate(agenda_.size() - 1);
  }
}

uint32_t GrundyTable::Remember(PositionView part, uint32_t value) {
  constexpr size_t kLookUpsBeforeDense = 4096;
  constexpr size_t kPlacesPerPart = 8;
  if (++look_ups_ >= kLookUpsBeforeDense && part.size() == 1) {
    dense_.Offer(part[0], value, kLookUpsBeforeDense + kPlacesPerPart * index_.size());
  }
  return value;
}

// If the part has no value yet, puts it on the agenda and gives 0.
uint32_t GrundyTable::ValueOrDefer(PositionView part) {
  const Id id = IdOf(part);
  if (values_[id] < kWaiting) return Remember(part, values_[id]);
  if (values_[id] == kWaiting) {
    std::vector<Position> path = CurrentPath();
    path.push_back(CopyOf(index_[id]));
    throw Repetition("Grundy values need a game that cannot repeat a position", std::move(path));
  }
  agenda_.push_back(id);
  return 0;
}

// Values the part, or else puts on the agenda the parts that it must wait for.
bool GrundyTable::TryToValue(Id id) {
  values_[id] = kWaiting;
  const size_t agenda_size = agenda_.size();
  ++attempt_;
  referee_->Moves(CopyOf(index_[id]), [this](const MoveView& move) {
    uint32_t total = 0;
    const auto add = [&](PositionView part) {
      const uint32_t value = QuickValue(part);
      total ^= value != kUnknown ? value : ValueOrDefer(part);
    };
    traits_.splits ? ForEachPart(move.target, add) : add(move.target);
    reached_[total] = attempt_;
    return true;
  });
  if (agenda_.size() == agenda_size) {
    uint32_t least_missing = 0;
    while (least_missing < reached_.size() && reached_[least_missing] == attempt_) ++least_missing;
    reached_.Extend(std::bit_ceil(least_missing + 1), 0);
    values_[id] = least_missing;
    budget_.progress().AddPositions(1);
    return true;
  }
  // Parts with smaller words tend to be simpler. Taken first, few have to wait in their turn.
  const std::span<Id> wanted(agenda_.begin() + agenda_size, agenda_.end());
  std::ranges::sort(wanted, [&](Id a, Id b) {
    return std::ranges::lexicographical_compare(index_[b], index_[a]);
  });
  agenda_.Truncate(agenda_.size() - std::ranges::unique(wanted).size());
  return false;
}

std::vector<Position> GrundyTable::CurrentPath() const {
  // A part may be on the agenda several times, and it is its last place that waits.
  std::vector<Position> path;
  absl::flat_hash_set<Id> listed;
  for (size_t i = agenda_.size(); i-- > 0;) {
    if (values_[agenda_[i]] == kWaiting && listed.insert(agenda_[i]).second) {
      path.push_back(CopyOf(index_[agenda_[i]]));
    }
  }
  std::ranges::reverse(path);
  return path;
}

}  // namespace zermelo
