#include <cstdlib>
#include <exception>
#include <string>

#include "client/arguments/command.h"
#include "client/error.h"
#include "client/json.h"
#include "client/rpc/connection.h"
#include "client/terminal.h"
#include "client/text/answers.h"
#include "client/text/games.h"
#include "client/text/progress.h"

namespace zermelo::client {
namespace {

void ShowProgress(const v1::Progress& progress, ProgressMode mode) {
  if (mode == ProgressMode::kNever) return;
  if (const size_t width = StatusWidth(); width > 0) {
    ShowStatus(ProgressBar(progress, width - 1));
  } else if (mode == ProgressMode::kAlways) {
    PrintNotice(ProgressLine(progress));
  }
}

void RunQuery(const Command& command, Connection& connection) {
  const auto print = command.json ? PrintJson : PrintText;
  connection.Run(command.query, [&](const v1::Event& event) {
    if (event.has_progress()) {
      ShowProgress(event.progress(), command.progress);
    } else if (event.has_rows()) {
      std::string text;
      for (const v1::Row& row : event.rows().rows()) {
        text += command.json ? JsonLine(row) : RowText(row);
      }
      print(text);
    } else if (event.has_result()) {
      print(command.json ? JsonLine(event.result()) : ResultText(command.query, event.result()));
    }
  });
}

void RunGames(const Command& command, Connection& connection) {
  const auto print = command.json ? PrintJson : PrintText;
  if (command.query.has_game()) {
    const v1::GameDescription game = connection.DescribeGame(command.query);
    print(command.json ? JsonLine(game) : GameText(game));
  } else {
    const v1::ListGamesResponse catalogue = connection.ListGames();
    print(command.json ? JsonLine(catalogue) : CatalogueText(catalogue));
  }
}

void Run(const Command& command) {
  if (command.action == Command::Action::kHelp) {
    PrintText(command.help);
    return;
  }
  Connection connection(command.server);
  if (command.action == Command::Action::kQuery) {
    RunQuery(command, connection);
  } else if (command.action == Command::Action::kGames) {
    RunGames(command, connection);
  } else {
    connection.CheckHealth();
    PrintText(command.json ? "{\"status\":\"SERVING\"}\n" : "The server is serving.\n");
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
