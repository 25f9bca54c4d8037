#pragma once

#include <memory>

#include "client/arguments/command.h"
#include "client/report.h"

namespace zermelo::client {

// Writes a sweep in the command's format, and draws its plot. Throws Error if the options do not
// go together, or the plot's file could not be written.
std::unique_ptr<Report> NewSweepReport(const Command& command);

}  // namespace zermelo::client
