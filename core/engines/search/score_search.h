#pragma once

#include <optional>

#include "core/engines/search/search.h"

namespace zermelo {

// A Search for scores of any size, which works in machine words until one does not fit. Then it
// starts again, once. Not thread-safe.
class ScoreSearch {
 public:
  using Score = PointsScale::Score;

  ScoreSearch(Expander& expander, const SearchTuning& tuning);

  // As in Search.
  Bounds<Score> Known(PositionView key);
  void Assume(PositionView key, const Bounds<Score>& bounds);
  Bounds<Score> Run(PositionView key, const Score& alpha, const Score& beta);

 private:
  template <typename Small, typename Large>
  auto Either(Small small, Large large);

  Expander& expander_;
  SearchTuning tuning_;
  // One of these.
  std::optional<Search<BoundsTable<SmallPointsScale>>> small_;
  std::optional<Search<BoundsTable<PointsScale>>> large_;
};

}  // namespace zermelo
