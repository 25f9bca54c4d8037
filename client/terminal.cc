#include "client/terminal.h"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <system_error>

#include "client/error.h"
#include "client/text/words.h"

namespace zermelo::client {
namespace {

constexpr std::string_view kEraseLine = "\r\x1b[K";

std::atomic<bool> status_shown = false;

// Safe in a signal handler. There is nowhere to report a failure.
void WriteError(std::string_view text) {
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, text.data(), text.size());
}

void WriteOutput(std::string_view text) {
  // Through a pipe too the text may end up on the terminal; only a file is sure not to.
  if (lseek(STDOUT_FILENO, 0, SEEK_CUR) < 0) EraseStatus();
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0) {
    return;
  }
  if (errno == EPIPE) throw Error(Exit::kAnswered, "");
  throw Error(Exit::kFault, "cannot write the answer: " + std::generic_category().message(errno));
}

size_t WidthOf(int descriptor) {
  winsize size{};
  if (ioctl(descriptor, TIOCGWINSZ, &size) != 0) return 0;
  return size.ws_col == 0 ? 80 : size.ws_col;
}

void OnInterrupt(int /*signal*/) {
  EraseStatus();
  _exit(static_cast<int>(Exit::kInterrupted));
}

}  // namespace

void HandleSignals() {
  std::signal(SIGINT, OnInterrupt);
  std::signal(SIGPIPE, SIG_IGN);
}

void EraseStatus() {
  if (status_shown.exchange(false)) WriteError(kEraseLine);
}

void PrintText(std::string_view text) { WriteOutput(Printable(text)); }

void PrintJson(std::string_view json) { WriteOutput(json); }

void PrintNotice(std::string_view text) {
  EraseStatus();
  WriteError(Printable(text) + '\n');
}

size_t OutputWidth() { return WidthOf(STDOUT_FILENO); }

size_t StatusWidth() {
  const char* term = std::getenv("TERM");  // NOLINT(concurrency-mt-unsafe): nothing sets it.
  return term != nullptr && std::string_view(term) == "dumb" ? 0 : WidthOf(STDERR_FILENO);
}

void ShowStatus(std::string_view line) {
  status_shown = true;
  WriteError(fmt::format("\r{}\x1b[K", line));
}

}  // namespace zermelo::client
