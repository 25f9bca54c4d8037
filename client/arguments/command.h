#pragma once

#include <chrono>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "client/rpc/endpoint.h"
#include "zermelo/v1/job.pb.h"
#include "zermelo/v1/query.pb.h"
#include "zermelo/v1/result.pb.h"

namespace zermelo::client {

enum class ProgressMode { kAuto, kAlways, kNever };

// Of a sweep or a tree.
enum class Format { kAuto, kTable, kMap, kCsv, kBfile, kText, kDot, kSvg };

// How many moves of a line text shows in detail.
inline constexpr uint32_t kDefaultSteps = 100;

struct JobArguments {
  std::string id;
  std::string idempotency_key;
  v1::JobState state = v1::JOB_STATE_UNSPECIFIED;  // Of those to list.
  uint64_t limit = std::numeric_limits<uint64_t>::max();
  std::chrono::milliseconds patience = std::chrono::minutes(10);  // With a lost server.
};

struct TableArguments {
  std::string id;
  bool verifies = false;
};

struct ExploreArguments {
  uint16_t port = 0;  // Any that is free.
  bool opens_browser = true;
  std::string html;  // The file to write, in place of serving the page.
};

// What the command line asks for.
struct Command {
  enum class Action {
    kHelp,
    kQuery,
    kPlay,
    kExplore,
    kGames,
    kSource,
    kCheck,
    kHealth,
    kListTables,
    kDeleteTable,
    kSubmitJob,
    kListJobs,
    kShowJob,
    kWatchJob,
    kCancelJob,
    kDeleteJob
  };

  bool is_about_jobs() const { return action >= Action::kSubmitJob; }

  Action action = Action::kQuery;
  std::string help;  // The text to print, for kHelp.
  v1::Query query;   // It has a verb only if it is to be run, and no game for the catalogue.
  Endpoint server;
  JobArguments job;
  TableArguments table;
  ExploreArguments explore;
  std::string game;  // As it was typed.
  bool json = false;
  ProgressMode progress = ProgressMode::kAuto;
  Format format = Format::kAuto;
  std::string plot;           // The file to draw a sweep in, if any.
  bool summary_only = false;  // A sweep's cells are not printed, even if they come for the plot.
  v1::Player side = v1::PLAYER_UNSPECIFIED;  // The user's, for kPlay.
};

// `arguments` leaves out the program's name. Reads the rules file, if one is named. Throws Error.
Command ParseCommand(const std::vector<std::string>& arguments);

}  // namespace zermelo::client
