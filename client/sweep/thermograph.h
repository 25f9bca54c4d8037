#pragma once

#include <string>

#include "client/sweep/svg.h"
#include "zermelo/v1/result.pb.h"

namespace zermelo::client {

// Throws Error if the result has no walls.
std::string ThermographSvg(const v1::ValueResult& value, Caption caption);

}  // namespace zermelo::client
