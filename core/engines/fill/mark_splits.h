#pragma once

#include "core/kernels/fill.h"

namespace zermelo {

// FillJob::mark_splits, or null if the processor has no instructions for it.
decltype(FillJob::mark_splits) SplitMarker();

}  // namespace zermelo
