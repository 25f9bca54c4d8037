#pragma once

#include <memory>

#include "client/arguments/command.h"
#include "client/report.h"

namespace zermelo::client {

// `command` has a PositionsQuery, and must outlive it.
std::unique_ptr<Report> NewPositionsReport(const Command& command);

}  // namespace zermelo::client
