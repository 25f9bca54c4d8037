// A part's Grundy value is the least number that none of its moves reaches, where a move reaches
// the exclusive or of the values of the parts that it leaves. The recursion is a stack of parts,
// the agenda. If a part's moves lead to parts with no value yet, it pushes them and waits, and
// makes its moves again when it is back on top. To meet a part that is waiting is to have found a
// cycle.

#include "core/engines/grundy/grundy.h"

#include <algorithm>
#include <bit>
#include <span>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/container/flat_hash_set.h"
#include "core/game/fault.h"
#include "core/game/sum.h"

namespace zermelo {

GrundyTable::GrundyTable(const Game& game, Budget& budget, Shortcut shortcut)
    : budget_(budget),
      rules_(RulesOfPart(game)),
      traits_(rules_.traits()),
      referee_(rules_.NewReferee(budget)),
      symmetry_(traits_.has_symmetry ? rules_.NewReferee(budget) : nullptr),
      index_(traits_.position_words, budget),
      values_(budget),
      agenda_(budget),
      shortcut_(std::move(shortcut)),
      reached_(budget, 2) {}

uint32_t GrundyTable::Of(PositionView position) {
  if (!traits_.splits) return OfPart(position);
  uint32_t total = 0;
  ForEachPart(position, [&](PositionView part) { total ^= OfPart(part); });
  return total;
}

uint32_t GrundyTable::OfPart(PositionView part) {
  while (true) {
    if (const std::optional<Value> found = shortcut_.find(part)) {
      return static_cast<uint32_t>(found->score.small());
    }
    budget_.progress().NoteEngine("Grundy values by memo");
    const Id id = IdOf(part);
    if (values_[id] != kUnknown) return values_[id];
    agenda_.push_back(id);
    const absl::Cleanup drop = [&] { DropAgenda(); };
    try {
      if (Traced([&] { return Finish(part); }, [&] { return CurrentPath(); })) return values_[id];
    } catch (Fault& fault) {
      fault.of_parts = traits_.splits;
      throw;
    }
  }
}

void GrundyTable::DropAgenda() {
  for (const Id left : agenda_) {
    if (values_[left] == kWaiting) values_[left] = kUnknown;
  }
  agenda_.Truncate(0);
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

// Returns false if it has stopped for the shortcut.
bool GrundyTable::Finish(PositionView root) {
  while (!agenda_.empty()) {
    budget_.Poll();
    const Id id = agenda_.back();
    size_t moves = 0;
    if (values_[id] < kWaiting || TryToValue(id, moves)) agenda_.Truncate(agenda_.size() - 1);
    if (moves > 0 && shortcut_.add_work(root, index_[id].size(), moves)) return false;
  }
  return true;
}

// If the part has no value yet, puts it on the agenda and gives 0.
uint32_t GrundyTable::ValueOrDefer(PositionView part) {
  const Id id = IdOf(part);
  if (values_[id] < kWaiting) return values_[id];
  if (values_[id] == kWaiting) {
    std::vector<Position> path = CurrentPath();
    path.push_back(CopyOf(index_[id]));
    throw Repetition("Grundy values need a game that cannot repeat a position", std::move(path));
  }
  agenda_.push_back(id);
  return 0;
}

// Values the part, or else puts on the agenda the parts that it must wait for.
bool GrundyTable::TryToValue(Id id, size_t& moves) {
  values_[id] = kWaiting;
  const size_t agenda_size = agenda_.size();
  ++attempt_;
  referee_->Moves(CopyOf(index_[id]), [&](const MoveView& move) {
    ++moves;
    uint32_t total = 0;
    const auto add = [&](PositionView part) { total ^= ValueOrDefer(part); };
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
