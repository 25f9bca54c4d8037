#pragma once

#include <memory>
#include <vector>

#include "core/engines/graph/expansions.h"

namespace zermelo {

// Runs the rules on lists of keys, with their turns. Each thread has its own.
class ListExpander {
 public:
  // One for each of the budget's threads.
  static std::vector<std::unique_ptr<ListExpander>> ForThreads(const Game& game, Budget& budget) {
    std::vector<std::unique_ptr<ListExpander>> all(budget.threads());
    for (auto& one : all) one = std::make_unique<ListExpander>(game, budget);
    return all;
  }

  ListExpander(const Game& game, Budget& budget)
      : expander_(game, Expander::Turn::kKeep, budget), expansions_(budget) {}

  // Calls `take(keys, expansions)` for one piece after another, with the keys from its first on.
  // Their `width` is set here, so `starts` must be there if the game's positions vary in size.
  template <typename Take>
  void Expand(PackedList keys, Take take) {
    keys.width = expander_.traits().position_words;
    for (; keys.count > 0; keys = keys.From(expansions_.edges().size())) {
      expansions_.Expand(expander_, keys);
      take(keys, expansions_);
    }
  }

  Position KeyOf(PositionView position) { return expander_.KeyOf(position); }

 private:
  Expander expander_;
  Expansions expansions_;
};

}  // namespace zermelo
