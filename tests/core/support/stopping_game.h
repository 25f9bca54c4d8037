#pragma once

#include <cstdint>
#include <memory>

#include "core/game/definition.h"

namespace zermelo::testing {

// The same game, but as if it were cancelled once its result has been asked at so many positions.
std::shared_ptr<const Definition> StopAfter(std::shared_ptr<const Definition> definition,
                                            int64_t positions);

}  // namespace zermelo::testing
