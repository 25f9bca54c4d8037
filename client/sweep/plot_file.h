#pragma once

#include <string>

#include "client/arguments/command.h"
#include "client/sweep/chart.h"

namespace zermelo::client {

// Both throw Error if the file of --plot cannot be written.
void WritePlot(const Command& command, const Chart& chart, const v1::Subject& subject);
void WriteThermograph(const Command& command, const v1::Result& result);

}  // namespace zermelo::client
