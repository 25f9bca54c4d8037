#include "client/explore/serve.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <filesystem>
#include <functional>
#include <string>

#include "client/error.h"
#include "client/explore/http_server.h"
#include "client/explore/page_calls.h"
#include "client/report.h"
#include "client/terminal.h"

namespace zermelo::client {
namespace {

// With one label in each item of `after`.
v1::Query CheckedQuery(const Command& command, Connection& connection, bool can_be_mended) {
  v1::Query look = command.query;
  look.mutable_look();
  v1::Query query = command.query;
  try {
    *query.mutable_after() = AwaitResult(connection, look, command.progress).subject().after();
  } catch (const Error& error) {
    if (error.reason() != v1::ERROR_REASON_BAD_RULES || !can_be_mended) throw;
    PrintNotice(std::string("zermelo: ") + error.what());
  }
  return query;
}

// Returns whether that worked, which may not be until the browser is closed.
bool OpenBrowser(std::string address) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  for (const int file : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_addopen(&files, file, "/dev/null", O_RDWR, 0);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);  // Ctrl-C must not close the browser.
  std::string program = "xdg-open";
  const std::array<char*, 3> arguments = {program.data(), address.data(), nullptr};
  pid_t child = 0;
  const int failure =
      posix_spawnp(&child, program.c_str(), &files, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  int status = 0;
  return failure == 0 && waitpid(child, &status, 0) == child && status == 0;
}

}  // namespace

void ServePage(const Command& command, Connection& connection) {
  std::error_code unreadable;
  const bool is_watched =
      command.query.game().has_file() && std::filesystem::is_regular_file(command.game, unreadable);
  PageCalls calls(CheckedQuery(command, connection, is_watched), is_watched ? command.game : "",
                  connection);
  HttpServer server(command.explore.port, LivePage(), std::bind_front(&PageCalls::Answer, &calls));
  PrintText(server.address() + '\n');
  PrintNotice("The page is at that address until you press Ctrl-C.");
  if (command.explore.opens_browser && !OpenBrowser(server.NewSingleUseAddress())) {
    server.RevokeSingleUseAddress();
    PrintNotice("No browser could be started, so open the address yourself.");
  }
  for (;;) pause();
}

}  // namespace zermelo::client
