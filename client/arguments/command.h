#pragma once

#include <string>
#include <vector>

#include "zermelo/v1/query.pb.h"

namespace zermelo::client {

enum class ProgressMode { kAuto, kAlways, kNever };

// What the command line asks for.
struct Command {
  enum class Action { kHelp, kQuery, kGames, kHealth };

  Action action = Action::kQuery;
  std::string help;    // The text to print, for kHelp.
  v1::Query query;     // For kGames it has no verb, and no game if the catalogue is wanted.
  std::string server;  // Empty for a private one.
  bool json = false;
  ProgressMode progress = ProgressMode::kAuto;
};

// `arguments` leaves out the program's name. Reads the rules file, if one is named. Throws Error.
Command ParseCommand(std::vector<std::string> arguments);

}  // namespace zermelo::client
