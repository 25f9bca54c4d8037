#include "core/search/state_space.h"

#include <algorithm>

#include "core/game/fault.h"

namespace zermelo {

StateSpace::StateSpace(const Game& game, PositionView root, Budget& budget)
    : expander_(game, Expander::Turn::kKeep, budget),
      index_(game.traits().position_words, budget),
      targets_(budget) {
  index_.Add(expander_.KeyOf(root));
}

std::optional<Integer> StateSpace::Expand(Id id) {
  std::optional<Integer> outcome =
      Traced([&] { return expander_.Expand(index_[id]); }, [&] { return TrailTo(id); });
  targets_.Truncate(0);
  for (size_t i = 0; i < moves().size(); ++i) {
    targets_.push_back(WordIndex::Hash(moves().target(i)));
    index_.Prefetch(targets_.back());
  }
  for (size_t i = 0; i < moves().size(); ++i) {
    targets_[i] = index_.Add(moves().target(i), /*hash=*/targets_[i]).id;
  }
  return outcome;
}

StateSpace::Survey StateSpace::Complete() {
  Budget& budget = expander_.budget();
  Survey survey = {.order = Array<Id>(budget)};
  Array<uint32_t> entering(budget, 1);
  for (Id id = kRoot; id < size(); ++id) {
    if (Expand(id)) ++survey.endings;
    entering.Extend(size(), 0);
    for (const Id target : targets_) ++entering[target];
  }

  if (entering[kRoot] == 0) survey.order.push_back(kRoot);
  for (size_t done = 0; done < survey.order.size(); ++done) {
    budget.progress().SetFraction(static_cast<double>(done) / size());
    Expand(survey.order[done]);
    for (const Id target : targets_) {
      if (--entering[target] == 0) survey.order.push_back(target);
    }
  }
  survey.cyclic = survey.order.size() < size();
  if (survey.cyclic && expander_.traits().scored) {
    throw Repetition(kScoredGameRepeats, TrailIntoCycle(entering));
  }
  return survey;
}

// Every position but the root was first met from one with a lower number.
std::vector<Position> StateSpace::TrailTo(Id id) {
  std::vector<Position> trail = {CopyOf(index_[id])};
  for (Id parent = id; parent-- > kRoot;) {
    try {
      expander_.Expand(index_[parent]);
    } catch (const Error& error) {
      if (error.ran_out()) throw;
      continue;
    }
    for (size_t i = 0; i < moves().size(); ++i) {
      if (!std::ranges::equal(moves().target(i), trail.back())) continue;
      trail.push_back(CopyOf(index_[parent]));
      break;
    }
  }
  std::ranges::reverse(trail);
  return trail;
}

// Each position that sorting left has a parent that it left, so going up from one ends in a cycle.
std::vector<Position> StateSpace::TrailIntoCycle(const Array<uint32_t>& entering) {
  Array<Id> parent(expander_.budget(), size());
  Id inside = kRoot;
  for (Id id = kRoot; id < size(); ++id) {
    if (entering[id] == 0) continue;
    inside = id;
    Expand(id);
    for (const Id target : targets_) parent[target] = id;
  }
  for (Id step = 0; step < size(); ++step) inside = parent[inside];

  std::vector<Position> trail = TrailTo(inside);
  const auto way_in = static_cast<ptrdiff_t>(trail.size());
  Id id = inside;
  do {
    trail.push_back(CopyOf(index_[id]));
    id = parent[id];
  } while (id != inside);
  std::reverse(trail.begin() + way_in, trail.end());
  return trail;
}

}  // namespace zermelo
