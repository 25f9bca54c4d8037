#pragma once

#include "core/engines/census/census.h"
#include "core/engines/layered/layer_survey.h"

namespace zermelo {

// As Enumerate, with a LayeredGame.
Census CountInSortedLayers(const Game& game, PositionView root, const Integer& margin,
                           const CensusOptions& options, const LayerSurvey& survey, Budget& budget);

}  // namespace zermelo
