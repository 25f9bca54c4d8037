#include "core/engines/plan/whole_game.h"

#include <fmt/format.h>

#include <optional>

#include "core/base/error.h"
#include "core/base/work_file.h"
#include "core/engines/census/dense_listing.h"
#include "core/engines/census/enumeration.h"
#include "core/engines/layered/layered_census.h"
#include "core/engines/layered/layered_game.h"
#include "core/engines/plan/plan.h"
#include "core/engines/widening/partial_listing.h"

namespace zermelo {
namespace {

// False if it is known to be too small for the game.
bool HasDiskFor(const Game& game, PositionView root, Budget& budget) {
  constexpr double kLeastBytesEach = 3;
  const double least_bytes = kLeastBytesEach * game.LeastSizeFrom(root).positions;
  return budget.disk() != nullptr &&
         (least_bytes == 0 || least_bytes <= static_cast<double>(WorkFile(budget).room()));
}

bool SuitsCheckpoints(const LayerSurvey& survey, const Game& game, PositionView root,
                      Budget& budget) {
  return !survey.is_small && survey.is_exact && survey.has_layers() &&
         HasDiskFor(game, root, budget);
}

// Gives what `in_memory` does, or if that runs out, `in_layers` with a survey.
template <typename InMemory, typename InLayers>
auto PastMemory(const Game& game, PositionView root, Budget& budget, InMemory in_memory,
                InLayers in_layers) {
  std::optional<Error> shortage;
  try {
    return in_memory();
  } catch (const Error& error) {
    if (error.reason() != Reason::kOutOfMemory || error.others_hold_memory() ||
        !HasDiskFor(game, root, budget))
      throw;
    shortage = error;
  }
  try {
    const LayerSurvey survey = LayerSurvey::Of(game, root, budget);
    if (!survey.is_wide) throw HasNoLayers("its layers are too small");
    if (!survey.has_layers()) throw HasNoLayers("it has no layers, by ply or by a field");
    return in_layers(survey);
  } catch (const HasNoLayers& why) {
    throw Error(Reason::kOutOfMemory, fmt::format("{}\nThe disk cannot take this game, since {}.",
                                                  shortage->what(), why.what()));
  }
}

// Null unless the game proves to be dense. Failures of the rules are left to a graph, which knows
// the way to them.
std::unique_ptr<PositionSet> ListDensely(const Game& game, PositionView root, bool values,
                                         Budget& budget) {
  try {
    auto listing = std::make_unique<DenseListing>(game, root, budget);
    if (values && !listing->is_dense()) return nullptr;
    if (values) listing->Solve(Plan(game, budget).solver(Goal::kFastest));
    return listing;
  } catch (const Error& error) {
    if (error.ran_out() && error.reason() != Reason::kOutOfMemory) throw;
    return nullptr;
  }
}

}  // namespace

Census CountWholeGame(const Game& game, PositionView root, const Integer& margin,
                      const CensusOptions& options, Budget& budget) {
  const auto count = [&] {
    return PastMemory(
        game, root, budget, [&] { return Enumerate(game, root, margin, options, budget); },
        [&](const LayerSurvey& survey) {
          return CountInSortedLayers(game, root, margin, options, survey, budget);
        });
  };
  if (options.depth) return count();
  if (std::optional<Census> census = IfKnown(count)) return *std::move(census);
  return CountAroundUnknown(game, root, options.values, budget);
}

std::unique_ptr<PositionSet> ListWholeGame(const Game& game, PositionView root, bool values,
                                           Budget& budget, LayerCheckpoint* checkpoint) {
  const auto in_layers = [&](const LayerSurvey& survey) -> std::unique_ptr<PositionSet> {
    LayeredGame layers(game, root, survey, budget, checkpoint);
    layers.List();
    return layers.TakePositions(values);
  };
  const bool may_be_dense = DenseListing::Suits(game, budget);
  if (may_be_dense || checkpoint != nullptr) {
    const LayerSurvey survey = LayerSurvey::Of(game, root, budget);
    if (may_be_dense && !survey.is_small && !survey.is_by_ply()) {
      if (auto listing = ListDensely(game, root, values, budget)) return listing;
    }
    if (checkpoint != nullptr && SuitsCheckpoints(survey, game, root, budget)) {
      try {
        return in_layers(survey);
      } catch (const HasNoLayers&) {
        checkpoint->Discard();
      }
    }
  }
  return PastMemory(
      game, root, budget, [&] { return ListInMemory(game, root, values, budget); }, in_layers);
}

}  // namespace zermelo
