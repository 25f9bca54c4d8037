#pragma once

#include <cstddef>
#include <map>

#include "core/engines/layered/layer_expander.h"
#include "core/runs/sorter.h"

namespace zermelo {

// How far a game has been listed and solved.
struct LayerState {
  // Listed positions are keys, after their depth if there is a ranking. With none, that is the
  // round.
  size_t depth_words() const { return layering.ranking.empty() ? 0 : 1; }

  Layering layering;
  RecordSorter::Buckets pending;        // Positions that have not been expanded.
  std::map<LayerId, SortedRun> listed;  // Layers that have been, and are not solved.
  std::map<LayerId, SortedRun> solved;  // These hold PositionRecords.
  // A layer that would have been the same as an earlier round, which stands for it.
  std::map<LayerId, LayerId> repeats;
};

}  // namespace zermelo
