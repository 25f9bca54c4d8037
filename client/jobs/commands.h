#pragma once

#include "client/arguments/command.h"

namespace zermelo::client {

// Carries out a command that is about jobs. Throws Error.
void RunJobCommand(const Command& command);

}  // namespace zermelo::client
