#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/game/field_reader.h"

namespace zermelo {

// A number for each position that no move lowers, as far as has been seen: the sum of some totals
// of its fields. With no terms, it is always 0.
struct Ranking {
  struct Term {
    // Within 2^32 of 0.
    int64_t Of(FieldReader& fields) const;

    size_t field = 0;
    bool is_count = false;  // Or else the sum.
    bool falls = false;     // Then it is subtracted.
  };

  static constexpr size_t kMostTerms = 256;

  int64_t RankOf(PositionView position, FieldReader& fields) const;
  // Drops the terms that this move lowers.
  void Admit(PositionView from, PositionView to, FieldReader& fields);

  bool empty() const { return terms.empty(); }

  std::vector<Term> terms;
};

// A layer is the positions of one rank that are reached by the same number of moves within that
// rank, which is its round. Every move leads to the next round, or to round 0 of a higher rank, and
// so to a layer with a higher id.
using LayerId = int64_t;

inline constexpr int kRoundBits = 20;

inline LayerId FirstLayerOf(int64_t rank) { return rank << kRoundBits; }
inline int64_t RankOfLayer(LayerId layer) { return layer >> kRoundBits; }
inline uint32_t RoundOfLayer(LayerId layer) {
  return static_cast<uint32_t>(layer - FirstLayerOf(RankOfLayer(layer)));
}

}  // namespace zermelo
