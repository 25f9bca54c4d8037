#pragma once

#include <string>
#include <vector>

#include "zermelo/v1/query.pb.h"
#include "zermelo/v1/result.pb.h"

namespace zermelo::client {

enum class ProgressMode { kAuto, kAlways, kNever };

// Of a sweep or a tree.
enum class Format { kAuto, kTable, kMap, kCsv, kBfile, kText, kDot, kSvg };

// What the command line asks for.
struct Command {
  enum class Action { kHelp, kQuery, kPlay, kGames, kSource, kCheck, kHealth };

  Action action = Action::kQuery;
  std::string help;    // The text to print, for kHelp.
  v1::Query query;     // It has a verb only for kQuery, and no game if the catalogue is wanted.
  std::string server;  // Empty for a private one.
  bool json = false;
  ProgressMode progress = ProgressMode::kAuto;
  Format format = Format::kAuto;
  std::string plot;           // The file to draw a sweep in, if any.
  bool summary_only = false;  // A sweep's cells are not printed, even if they come for the plot.
  v1::Player side = v1::PLAYER_UNSPECIFIED;  // The user's, for kPlay.
};

// `arguments` leaves out the program's name. Reads the rules file, if one is named. Throws Error.
Command ParseCommand(std::vector<std::string> arguments);

}  // namespace zermelo::client
