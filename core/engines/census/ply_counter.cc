#include "core/engines/census/ply_counter.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

namespace zermelo {

PlyCounter::PlyCounter(size_t positions, Budget& budget)
    : sets_(budget, positions), wide_(budget), rises_(budget) {
  sets_[0] = {0, 1};
}

void PlyCounter::Follow(const Edges& edges) {
  for (size_t i = 0; i < edges.size(); ++i) StartLoading(&sets_[edges.ids[i]]);
  for (const Edges::Id target : edges.targets) StartLoading(&sets_[target]);
  for (size_t i = 0; i < edges.size(); ++i) {
    const NarrowSet plies = sets_[edges.ids[i]];
    if (plies.bits == 0) {
      FollowWide(edges, i, wide_.Take(plies.first - 1));
      continue;
    }
    const uint64_t word = plies.bits;
    Tally(plies.first, {&word, 1});
    for (const size_t move : edges.moves(i)) {
      Unite(sets_[edges.targets[move]], {plies.first + 1, plies.bits});
    }
  }
}

void PlyCounter::FollowWide(const Edges& edges, size_t i, WideSet plies) {
  if (plies.words.back() >> 62 != 0) plies.words.push_back(0);
  Tally(64 * plies.first_word, plies.words);
  uint64_t carry = 0;
  for (uint64_t& word : plies.words) word = word << 1 | std::exchange(carry, word >> 63);
  if (plies.words.back() == 0) plies.words.pop_back();
  const size_t empty = plies.words[0] == 0 ? 1 : 0;
  for (const size_t move : edges.moves(i)) {
    Unite(sets_[edges.targets[move]], plies.first_word + empty,
          std::span(plies.words).subspan(empty));
  }
}

// Counts a position at the plies of `words`, whose bit 0 is ply `first` and whose top two are
// clear.
void PlyCounter::Tally(size_t first, std::span<const uint64_t> words) {
  rises_.Extend(first + 64 * words.size(), 0);
  int64_t* rises = &rises_[first];
  for (uint64_t carry = 0; const uint64_t word : words) {
    for (uint64_t ends = word ^ (word << 2 | carry); ends != 0; ends &= ends - 1) {
      const int bit = std::countr_zero(ends);
      rises[bit] += static_cast<int64_t>(word >> bit & 1) * 2 - 1;
    }
    carry = word >> 62;
    rises += 64;
  }
}

inline void PlyCounter::Unite(NarrowSet& set, NarrowSet more) {
  const uint32_t own_first = (set.first | set.bits) == 0 ? more.first : set.first;
  const uint32_t first = std::min(own_first, more.first);
  const uint64_t bits = uint64_t{set.bits} << std::min(own_first - first, 32U) |
                        uint64_t{more.bits} << std::min(more.first - first, 32U);
  if (bits >> 32 == 0 && (set.bits != 0 || set.first == 0)) {
    set = {first, static_cast<uint32_t>(bits)};
  } else {
    UniteWidely(set, more);
  }
}

void PlyCounter::UniteWidely(NarrowSet& set, NarrowSet more) {
  const __uint128_t bits = __uint128_t{more.bits} << more.first % 64;
  const std::array words = {static_cast<uint64_t>(bits), static_cast<uint64_t>(bits >> 64)};
  Unite(set, more.first / 64, {words.data(), words[1] != 0 ? size_t{2} : 1});
}

void PlyCounter::Unite(NarrowSet& set, size_t first_word, std::span<const uint64_t> words) {
  if (set.bits != 0 || set.first == 0) {
    const NarrowSet narrow = set;
    const size_t number = wide_.Add({first_word, {words.begin(), words.end(), sets_.budget()}});
    set = {static_cast<uint32_t>(number + 1), 0};
    if (narrow.bits != 0) UniteWidely(set, narrow);
    return;
  }
  WideSet& wide = wide_[set.first - 1];
  if (first_word < wide.first_word) {
    wide.words.insert(wide.words.begin(), wide.first_word - first_word, 0);
    wide.first_word = first_word;
  }
  const size_t offset = first_word - wide.first_word;
  wide.words.resize(std::max(wide.words.size(), offset + words.size()));
  for (size_t i = 0; i < words.size(); ++i) wide.words[offset + i] |= words[i];
}

std::vector<uint64_t> PlyCounter::ByPly() const {
  std::vector<uint64_t> counts(rises_.begin(), rises_.end());
  for (size_t ply = 2; ply < counts.size(); ++ply) counts[ply] += counts[ply - 2];
  while (counts.back() == 0) counts.pop_back();
  return counts;
}

std::vector<uint64_t> CountPliesToDepth(StateSpace& space, uint64_t depth) {
  Budget& budget = space.budget();
  Array<uint64_t> counts(budget);
  Array<bool> is_next(budget, space.size());
  Array<Edges::Id> now(budget, 1);
  Array<Edges::Id> next(budget);
  for (; !now.empty(); std::swap(now, next)) {
    counts.push_back(now.size());
    if (counts.size() > depth) break;
    next.Truncate(0);
    space.InOrder({0, now.size(), now.begin()}, [&](const Edges& edges) {
      for (const Edges::Id target : edges.targets) {
        if (!std::exchange(is_next[target], true)) next.push_back(target);
      }
    });
    for (const Edges::Id id : next) is_next[id] = false;
  }
  return {counts.begin(), counts.end()};
}

}  // namespace zermelo
