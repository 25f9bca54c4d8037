#include <fmt/format.h>
#include <google/protobuf/util/time_util.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <exception>
#include <filesystem>
#include <string>

#include "absl/strings/match.h"
#include "client/arguments/command.h"
#include "client/arguments/values.h"
#include "client/error.h"
#include "client/explore/export.h"
#include "client/explore/serve.h"
#include "client/jobs/commands.h"
#include "client/json.h"
#include "client/play/session.h"
#include "client/report.h"
#include "client/rpc/connection.h"
#include "client/terminal.h"
#include "client/text/games.h"
#include "client/text/tables.h"

namespace zermelo::client {
namespace {

void PrintGame(const Command& command, const v1::GameDescription& game) {
  if (game.canonical().has_failure()) {
    throw Error(Exit::kBadInput, game.name() + ": " + game.canonical().failure());
  }
  if (command.json) {
    PrintJson(JsonLine(game));
  } else if (command.action == Command::Action::kCheck) {
    PrintText(CheckText(game));
  } else if (command.action == Command::Action::kGames) {
    PrintText(GameText(game));
  } else if (game.has_source()) {
    PrintText(game.source());
  } else {
    throw Error(Exit::kBadInput, "the server has no rules file for " + game.name());
  }
}

void ListTables(const Command& command, Connection& connection) {
  const v1::ListTablesResponse list = connection.ListTables(command.table.verifies);
  if (command.json) {
    for (const v1::Table& table : list.tables()) PrintJson(JsonLine(table));
  } else {
    PrintText(TablesText(list));
  }
}

void DeleteTable(const Command& command, Connection& connection) {
  const std::string& id = command.table.id;
  connection.DeleteTable(id);
  command.json ? PrintJson(fmt::format("{{\"id\":{},\"deleted\":true}}\n", JsonString(id)))
               : PrintText(fmt::format("Table {} is deleted.\n", id));
}

// A bare name that is a file here stands for that file, unless the server's catalogue has it.
void ResolveGame(Command& command) {
  const std::string name = command.query.game().name();
  std::error_code unreadable;
  if (!std::filesystem::is_regular_file(name, unreadable)) return;
  const v1::ListGamesResponse catalogue = Connection(command.server).ListGames();
  const auto has_name = [&](const auto& game) { return absl::EqualsIgnoreCase(game.name(), name); };
  if (std::ranges::none_of(catalogue.games(), has_name)) {
    *command.query.mutable_game() = ReadRulesFile(name);
  }
}

// A move is wanted by the time limit, so starting a private server counts, for up to half of it.
void DeductStart(std::chrono::steady_clock::time_point began, Connection& connection,
                 v1::Query& query) {
  using google::protobuf::util::TimeUtil;
  if (!query.best_effort() || !query.budget().has_time_limit()) return;
  connection.AwaitStart();
  const std::chrono::nanoseconds spent = std::chrono::steady_clock::now() - began;
  google::protobuf::Duration& limit = *query.mutable_budget()->mutable_time_limit();
  limit -= std::min(TimeUtil::NanosecondsToDuration(spent.count()), limit / 2);
}

void Run(Command command) {
  const auto began = std::chrono::steady_clock::now();
  if (command.action == Command::Action::kHelp) {
    PrintText(command.help);
    return;
  }
  ResolveGame(command);
  if (command.is_about_jobs()) {
    RunJobCommand(command);
    return;
  }
  Connection connection(command.server);
  if (command.action == Command::Action::kQuery) {
    DeductStart(began, connection, command.query);
    PrintAnswer(command, [&](EventSink take) { connection.Run(command.query, take); });
  } else if (command.action == Command::Action::kPlay) {
    Play(command, connection);
  } else if (command.action == Command::Action::kExplore) {
    command.explore.html.empty() ? ServePage(command, connection) : ExportPage(command, connection);
  } else if (command.action == Command::Action::kListTables) {
    ListTables(command, connection);
  } else if (command.action == Command::Action::kDeleteTable) {
    DeleteTable(command, connection);
  } else if (command.action == Command::Action::kHealth) {
    connection.CheckHealth();
    PrintText(command.json ? "{\"status\":\"SERVING\"}\n" : "The server is serving.\n");
  } else if (command.query.has_game()) {
    PrintGame(command,
              connection.DescribeGame(command.query, command.action == Command::Action::kCheck));
  } else if (command.json) {
    PrintJson(JsonLine(connection.ListGames()));
  } else {
    PrintText(CatalogueText(connection.ListGames()));
  }
}

Exit Main(int argc, char** argv) {
  HandleSignals();
  try {
    Run(ParseCommand({argv + 1, argv + argc}));
    return Exit::kAnswered;
  } catch (const std::exception& failure) {
    if (*failure.what() != '\0') PrintNotice(std::string("zermelo: ") + failure.what());
    const auto* error = dynamic_cast<const Error*>(&failure);
    return error == nullptr ? Exit::kFault : error->status();
  }
}

}  // namespace
}  // namespace zermelo::client

int main(int argc, char** argv) {
  const auto status = zermelo::client::Main(argc, argv);
  zermelo::client::EraseStatus();
  std::_Exit(static_cast<int>(status));  // Without static destructors, as gRPC's threads still run.
}
