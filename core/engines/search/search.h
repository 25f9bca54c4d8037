#pragma once

#include <optional>

#include "core/engines/search/alpha_beta.h"
#include "core/engines/search/order_chooser.h"
#include "core/engines/tuning.h"

namespace zermelo {

// Searches positions of one game with one table, on as many threads as its Expander allows. Not
// thread-safe.
template <typename Table>
class Search {
 public:
  using Scale = Table::Scale;
  using Score = Table::Score;

  Search(Expander& expander, const SearchOptions& options, const SearchTuning& tuning = {});

  // What is known of `key` without a search.
  Bounds<Score> Known(PositionView key);

  // Records what the caller has proved by other means.
  void Assume(PositionView key, const Bounds<Score>& bounds);

  // Returns bounds that are exact, or show that value <= alpha, or that value >= beta.
  // Throws Repetition if the search runs into a cycle.
  Bounds<Score> Run(PositionView key, const Score& alpha, const Score& beta,
                    ProofListener* listener = nullptr);

  Table& table() { return table_; }

 private:
  class Helpers;

  Bounds<Score> Finish(PositionView key, const Score& alpha, const Score& beta,
                       ProofListener* listener);
  void Prefetch(PositionView key);
  void KeepToOrder();
  void NoteEngine();

  Expander& expander_;
  SearchOptions options_;
  SearchTuning tuning_;
  Table table_;
  AlphaBeta<Table> own_;
  OrderChooser<Table> chooser_;
  uint64_t last_asked_ = 0;
  bool has_strayed_;             // From what one thread would do in the rules' order.
  bool keeps_to_order_ = false;  // From now on.
};

extern template class Search<WinnerTable>;
extern template class Search<BoundsTable<DistanceScale>>;
extern template class Search<BoundsTable<SmallPointsScale>>;
extern template class Search<BoundsTable<PointsScale>>;

}  // namespace zermelo
