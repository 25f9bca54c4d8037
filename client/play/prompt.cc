#include "client/play/prompt.h"

#include <editline/readline.h>
#include <unistd.h>

#include <clocale>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <memory>

#include "client/terminal.h"
#include "client/text/words.h"

namespace zermelo::client {
namespace {

// libedit's callback takes no context.
const std::vector<std::string>* completions = nullptr;

char* Complete(const char* typed, int earlier_matches) {
  static size_t next = 0;
  if (earlier_matches == 0) next = 0;
  while (next < completions->size()) {
    const std::string& word = (*completions)[next++];
    if (word.starts_with(typed) && Printable(word) == word) return strdup(word.c_str());
  }
  return nullptr;
}

void (*on_interrupt)(int) = nullptr;  // The handler in force away from the prompt.

// So that the shell's prompt starts on a line of its own.
void EndLineAndInterrupt(int signal) {
  [[maybe_unused]] const ssize_t written = write(STDOUT_FILENO, "\n", 1);
  on_interrupt(signal);
}

std::optional<std::string> Edit(const std::string& prompt, const std::vector<std::string>& words) {
  std::setlocale(LC_CTYPE, "");  // NOLINT(concurrency-mt-unsafe): gRPC's threads do not use it.
  completions = &words;
  rl_completion_entry_function = Complete;
  on_interrupt = std::signal(SIGINT, EndLineAndInterrupt);
  const std::unique_ptr<char, decltype(&std::free)> line(readline(prompt.c_str()), &std::free);
  std::signal(SIGINT, on_interrupt);
  if (line == nullptr) return std::nullopt;
  if (*line != '\0') add_history(line.get());
  return line.get();
}

}  // namespace

bool IsInteractive() { return isatty(STDIN_FILENO) != 0 && isatty(STDOUT_FILENO) != 0; }

std::optional<std::string> Ask(const std::string& prompt, const std::vector<std::string>& words) {
  EraseStatus();
  if (IsInteractive()) return Edit(prompt, words);
  PrintText(prompt);
  std::string line;
  if (!std::getline(std::cin, line)) return std::nullopt;
  if (line.starts_with("\xef\xbb\xbf")) line.erase(0, 3);
  if (line.ends_with('\r')) line.pop_back();
  if (!prompt.empty()) PrintText(line + '\n');
  return line;
}

}  // namespace zermelo::client
