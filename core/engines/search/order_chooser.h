#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include "core/engines/graph/expander.h"
#include "core/engines/search/alpha_beta.h"
#include "core/engines/search/bit_weights.h"

namespace zermelo {

// What the races so far say of the three choices for one part of an Ordering.
class Standings {
 public:
  explicit Standings(size_t favourite) : favourite_(favourite) {}

  // Logarithms of costs, for those that ran. Each race counts for more than all before it.
  void Add(const std::array<std::optional<double>, 3>& costs);
  // The choice to go on with, after `current`, which ran in the last race.
  size_t Leader(size_t current) const;

 private:
  size_t favourite_;
  // Weighted means, as against choice 0, which always runs.
  std::array<std::optional<double>, 3> costs_;
};

// Chooses the Ordering of one AlphaBeta from seeded samples. It does so each time that the search's
// work has grown several times over, and spends a falling share of that work.
template <typename Table>
class OrderChooser {
 public:
  // It first chooses once the search has met `positions_before`.
  OrderChooser(Expander& expander, const AlphaBeta<Table>& search, uint64_t positions_before)
      : expander_(expander), search_(search), positions_before_(positions_before) {}

  // To be called often while `key` is searched with `options`. Gives an ordering if it is time to
  // change to one, which must not outlive this.
  std::optional<Ordering> Reconsider(PositionView key, const SearchOptions& options);

 private:
  std::optional<Ordering> Choose(PositionView key, SearchOptions options, uint64_t work);

  Expander& expander_;
  const AlphaBeta<Table>& search_;
  uint64_t positions_before_;
  uint64_t work_before_ = 0;
  uint64_t races_ = 0;
  // Safe replies spare the table, which a race's small one does not show. And the rules' order may
  // be a hint from their author.
  Standings replies_{static_cast<size_t>(Ordering::Replies::kSafe)};
  Standings ties_{static_cast<size_t>(Ordering::Ties::kGiven)};
  bool has_safe_replies_ = false;
  size_t deepest_ = 0;
  std::unique_ptr<const BitWeights> weights_;
};

extern template class OrderChooser<WinnerTable>;
extern template class OrderChooser<BoundsTable<DistanceScale>>;
extern template class OrderChooser<BoundsTable<SmallPointsScale>>;
extern template class OrderChooser<BoundsTable<PointsScale>>;

}  // namespace zermelo
