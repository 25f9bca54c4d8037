#pragma once

#include "client/arguments/command.h"
#include "client/rpc/connection.h"

namespace zermelo::client {

// Prints the address of the command's page, and serves it until the process is ended. Throws Error
// for a bad game, setting or move. An error in a rules file is shown on the page, to be mended.
[[noreturn]] void ServePage(const Command& command, Connection& connection);

}  // namespace zermelo::client
