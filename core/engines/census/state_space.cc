#include "core/engines/census/state_space.h"

#include <algorithm>
#include <utility>

#include "core/game/fault.h"

namespace zermelo {

StateSpace::StateSpace(const Game& game, PositionView root, Budget& budget,
                       const SearchTuning& tuning)
    : expander_(game, Expander::Turn::kKeep, budget),
      bulk_(expander_, tuning.worth_sharing),
      index_(game.traits().position_words, budget) {
  index_.Add(expander_.KeyOf(root));
}

void StateSpace::Explore(size_t count, IdAt id_at, Take take) {
  const auto key_at = [&](size_t place) { return index_[id_at(place)]; };
  Traced([&] { bulk_.InOrder(count, key_at, index_, take); },
         [&] { return PathTo(id_at(std::min(bulk_.failed_at(), count - 1))); });
}

void StateSpace::Revisit(size_t count, IdAt id_at, Take take) {
  bulk_.InAnyOrder(count, [&](size_t place) { return index_[id_at(place)]; }, index_, take);
}

StateSpace::Survey StateSpace::Complete() {
  Budget& budget = expander_.budget();
  Survey survey = {.order = Array<Id>(budget), .level_sizes = Array<uint64_t>(budget)};
  Array<uint32_t> entering(budget, 1);
  for (Id first = kRoot, end = size(); first < end; first = std::exchange(end, size())) {
    Explore(
        end - first, [&](size_t place) { return static_cast<Id>(first + place); },
        [&](const Expansions& batch) {
          for (const Expansions::Item& item : batch.items) survey.endings += item.outcome ? 1 : 0;
          entering.Extend(batch.numbered, 0);
          for (const Id target : batch.targets) ++entering[target];
        });
  }

  Array<Id>& order = survey.order;
  if (entering[kRoot] == 0) order.push_back(kRoot);
  for (size_t first = 0, end = order.size(); first < end;
       first = std::exchange(end, order.size())) {
    budget.progress().SetFraction(static_cast<double>(first) / size());
    survey.level_sizes.push_back(end - first);
    Explore(
        end - first, [&](size_t place) { return order[first + place]; },
        [&](const Expansions& batch) {
          for (const Id target : batch.targets) {
            if (--entering[target] == 0) order.push_back(target);
          }
        });
  }
  survey.cyclic = order.size() < size();
  if (survey.cyclic && expander_.traits().scored) {
    throw Repetition(kScoredGameRepeats, PathIntoCycle(entering));
  }
  return survey;
}

// Every position but the root was first met from one with a lower number.
std::vector<Position> StateSpace::PathTo(Id id) {
  std::vector<Position> path = {CopyOf(index_[id])};
  MoveList moves(expander_.budget());
  for (Id parent = id; parent-- > kRoot;) {
    try {
      moves.Truncate(0);
      expander_.Expand(index_[parent], moves);
    } catch (const Error& error) {
      if (error.ran_out()) throw;
      continue;
    }
    for (size_t i = 0; i < moves.size(); ++i) {
      if (!SameWords(moves.target(i), path.back())) continue;
      path.push_back(CopyOf(index_[parent]));
      break;
    }
  }
  std::ranges::reverse(path);
  return path;
}

// Each position that sorting left has a parent that it left, so going up from one ends in a cycle.
std::vector<Position> StateSpace::PathIntoCycle(const Array<uint32_t>& entering) {
  Array<Id> parent(expander_.budget(), size());
  Id inside = kRoot;
  for (Id id = kRoot; id < size(); ++id) {
    if (entering[id] == 0) continue;
    inside = id;
    Revisit(
        1, [&](size_t /*place*/) { return id; },
        [&](const Expansions& batch) {
          for (const Id target : batch.targets) parent[target] = id;
        });
  }
  for (Id step = 0; step < size(); ++step) inside = parent[inside];

  std::vector<Position> path = PathTo(inside);
  const auto way_in = static_cast<ptrdiff_t>(path.size());
  Id id = inside;
  do {
    path.push_back(CopyOf(index_[id]));
    id = parent[id];
  } while (id != inside);
  std::reverse(path.begin() + way_in, path.end());
  return path;
}

}  // namespace zermelo
