#pragma once

#include "client/arguments/command.h"
#include "client/rpc/connection.h"

namespace zermelo::client {

// Plays one game between the user and perfect play, until it ends or the user quits. Throws Error.
void Play(const Command& command, Connection& connection);

}  // namespace zermelo::client
