#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "core/base/array.h"
#include "core/base/word_index.h"
#include "core/game/move_list.h"

namespace zermelo {

// Some neighbouring positions of a list, expanded. Its memory is one thread's at a time.
struct alignas(64) Expansions {
  struct Item {
    std::optional<Integer> outcome;  // If the game is over.
    size_t begin;                    // Its moves.
    size_t end;
  };

  explicit Expansions(Budget& budget)
      : items(budget), moves(budget), targets(budget), hashes(budget), keys(budget) {}

  // Hashes the targets that have not been, which spares the next two the work.
  void Hash();
  // Each sets `targets`. The first adds those that are new, and for the second none may be.
  void Number(WordIndex& index);
  void LookUp(const WordIndex& index);

  // The position that items[i] is of.
  PositionView key(size_t i) const { return keys.target(first - first_key + i); }

  size_t first = 0;  // The place in the list of items[0].
  ChargedVector<Item> items;
  MoveList moves;
  Array<WordIndex::Id> targets;
  WordIndex::Id numbered = 0;  // The size of the index once they were in it.

  // For BulkExpander.
  Array<uint64_t> hashes;                      // Of the moves' targets.
  MoveList keys;                               // The positions that are to be expanded.
  size_t first_key = 0;                        // The place in the list of the first of them.
  std::chrono::steady_clock::duration took{};  // To expand `items`.
};

}  // namespace zermelo
