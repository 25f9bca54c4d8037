#pragma once

#include "client/arguments/command.h"
#include "client/rpc/connection.h"

namespace zermelo::client {

// Writes the page that --html names: the whole game if it is small enough, or else the winner's
// strategy. Throws Error if neither is.
void ExportPage(const Command& command, Connection& connection);

}  // namespace zermelo::client
