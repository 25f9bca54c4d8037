// Says what filling an array would cost, and which variant of its kernel suits it.

#pragma once

#include <cstdint>

#include "core/engines/arrays/play_sample.h"
#include "core/engines/fill/row_reader.h"
#include "core/engines/plan/options.h"
#include "core/game/coordinates.h"

namespace zermelo {

struct FillEstimate {
  // What is known beforehand.
  struct Given {
    Measure measure;
    uint64_t least_value_bytes;
    bool may_share_code;
  };

  // `laid_out` is the form that the survey of `sample` gave.
  FillEstimate(const ArrayForm& laid_out, const Coordinates& coordinates, const PlaySample& sample,
               const Given& given, const PlanOptions& options);

  ArrayForm form;
  CodeOptions code;
  double bytes = 0;
  double work_to_justify = 0;     // That a search must have done.
  double most_shared_points = 0;  // Of another game's array that takes this one's layout.
};

}  // namespace zermelo
