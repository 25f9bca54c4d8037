#pragma once

#include <cstddef>
#include <string>

#include "zermelo/v1/event.pb.h"

namespace zermelo::client {

// Everything in the report, as one printable line for a log.
std::string ProgressLine(const v1::Progress& progress);

// A bar and as much of the report as fits in `width` columns.
std::string ProgressBar(const v1::Progress& progress, size_t width);

}  // namespace zermelo::client
