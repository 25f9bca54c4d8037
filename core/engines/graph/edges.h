#pragma once

#include <cstddef>
#include <cstdint>
#include <ranges>

#include "core/base/array.h"
#include "core/base/integer.h"
#include "core/base/word_index.h"
#include "core/game/position.h"
#include "core/tables/positions/value_code.h"

namespace zermelo {

// Numbers of positions: a run of an array's items or, without an array, of the numbers themselves.
struct IdList {
  using Id = WordIndex::Id;

  Id operator[](size_t i) const {
    return ids != nullptr ? ids[first + i] : static_cast<Id>(first + i);
  }
  IdList Slice(size_t skipped, size_t size) const { return {first + skipped, size, ids}; }

  size_t first = 0;
  size_t count = 0;
  const Id* ids = nullptr;
};

// Gives an array of scratch space `size` items, of which those that it had are kept.
template <typename T>
void SizeScratch(Array<T>& array, size_t size) {
  if (size > array.size()) array.MakeRoom(size - array.size());
  array.SetSize(size);
}

// A batch of positions, with their moves. One that has no moves is an ending. Points and outcomes
// are held as the codes of scores: see value_code.h.
struct Edges {
  using Id = WordIndex::Id;

  explicit Edges(Budget& budget)
      : turns(budget), starts(budget), outcomes(budget), targets(budget), points(budget) {}

  size_t size() const { return ids.count; }
  bool is_ending(size_t i) const { return starts[i] == starts[i + 1]; }
  // The places in `targets` and `points` of the moves from position i.
  auto moves(size_t i) const { return std::views::iota(starts[i], starts[i + 1]); }

  // What a code from position i adds to the first player's lead.
  Integer Lead(size_t i, int64_t code) const {
    if (code < kFirstBigScore) return turns[i] == 0 ? code : -code;
    const Integer score = ScoreOfCode(code, big_scores);
    return turns[i] == 0 ? score : -score;
  }

  // For each position.
  IdList ids;
  Array<uint8_t> turns;
  Array<size_t> starts;     // Of its moves. One more follows the last.
  Array<int64_t> outcomes;  // Of an ending, for the player to move.

  // For each move.
  Array<Id> targets;
  Array<int64_t> points;  // Only in a scored game.

  Words big_scores;
};

}  // namespace zermelo
