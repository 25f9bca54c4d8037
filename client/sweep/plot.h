#pragma once

#include <string>

#include "client/sweep/chart.h"
#include "client/sweep/svg.h"

namespace zermelo::client {

// An SVG file: a graph of one range, or a map of two. Its colours differ in lightness, so it can be
// read in grey and by the colour-blind.
std::string Plot(const Chart& chart, const Caption& caption);

}  // namespace zermelo::client
