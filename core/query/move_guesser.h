#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/engines/playouts/monte_carlo_search.h"
#include "core/query/proof_reporter.h"
#include "core/query/query_context.h"

namespace zermelo {

// Finds a good move without solving the game. A search of every short line rules moves out, and
// random games choose among the rest. What the search proves is posted to the progress.
class MoveGuesser {
 public:
  // `context` must outlive it. The game must not be over.
  explicit MoveGuesser(QueryContext& context);

  // Searches all lines of this many plies.
  void LookAhead(uint32_t plies);
  // Does a few hundred positions' worth of both. Returns false if there is nothing to choose.
  bool Think();

  // The index of its choice so far. It needs no time of the budget.
  size_t Move() const;
  const std::string& LabelOf(size_t move) const { return labels_.at(move); }

 private:
  template <typename Work>
  void Search(Work work);

  GameInstance& instance_;
  Position root_;
  Integer lead_;  // Of the player to move.
  std::vector<std::string> labels_;
  std::vector<size_t> hopeful_ = {0};
  ProofReporter reporter_;
  std::optional<WideningSearch> own_search_;
  MonteCarloSearch playouts_;
};

}  // namespace zermelo
