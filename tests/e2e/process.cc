#include "tests/e2e/process.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <poll.h>
#include <pty.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <span>
#include <string_view>
#include <utility>

#include "tests/e2e/await.h"

namespace zermelo::e2e {
namespace {

std::vector<char*> Pointers(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

// Until any of them can be read, or has ended.
void AwaitInput(std::span<pollfd> streams, const Deadline& deadline) {
  while (poll(streams.data(), streams.size(), static_cast<int>(deadline.TimeLeft().count())) <= 0)
    continue;
}

std::string ReadUntil(int stream, char end) {
  const Deadline deadline;
  pollfd wanted = {.fd = stream, .events = POLLIN};
  for (std::string text;;) {
    AwaitInput({&wanted, 1}, deadline);
    char byte = 0;
    if (read(stream, &byte, 1) != 1 || byte == end) return text;
    text += byte;
  }
}

// Reads them together, so that the writer never waits on one. A stream of -1 is empty.
std::vector<std::string> ReadAll(const std::vector<int>& streams) {
  std::vector<pollfd> open;
  open.reserve(streams.size());
  for (const int stream : streams) open.push_back({.fd = stream, .events = POLLIN});
  std::vector<std::string> texts(streams.size());
  std::array<char, 65536> buffer{};
  const Deadline deadline;
  while (std::ranges::any_of(open, [](const pollfd& stream) { return stream.fd >= 0; })) {
    AwaitInput(open, deadline);
    for (size_t i = 0; i < open.size(); ++i) {
      if (open[i].revents == 0) continue;
      if (const ssize_t got = read(open[i].fd, buffer.data(), buffer.size()); got > 0) {
        texts[i].append(buffer.data(), got);
      } else {
        open[i].fd = -1;
      }
    }
  }
  return texts;
}

}  // namespace

Process::Process(const std::string& program, std::vector<std::string> arguments,
                 std::vector<std::string> environment, bool terminal) {
  arguments.insert(arguments.begin(), program);
  for (char** variable = environ; *variable != nullptr; ++variable) {
    if (!std::string_view(*variable).starts_with("ZERMELO_")) environment.emplace_back(*variable);
  }
  environment.emplace_back("ZERMELO_DATA_DIR=/nonexistent");  // Not the user's own tables.
  const std::vector<char*> argv = Pointers(arguments);
  const std::vector<char*> envp = Pointers(environment);
  std::array<int, 2> out{};
  std::array<int, 2> err{};
  if (pipe2(out.data(), O_CLOEXEC) != 0 ||
      (terminal ? openpty(err.data(), &err[1], nullptr, nullptr, nullptr)
                : pipe2(err.data(), O_CLOEXEC)) != 0) {
    throw std::runtime_error("cannot make pipes for " + program);
  }
  pid_ = fork();
  if (pid_ < 0) throw std::runtime_error("cannot start " + program);
  if (pid_ == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(out[1], STDOUT_FILENO);
    dup2(err[1], STDERR_FILENO);
    if (chdir(ZERMELO_SOURCE_DIR "/tests/data") == 0) execve(argv[0], argv.data(), envp.data());
    _exit(127);
  }
  close(out[1]);
  close(err[1]);
  out_ = out[0];
  err_ = err[0];
}

Process::~Process() {
  if (pid_ > 0) {
    Signal(SIGKILL);
    waitpid(pid_, nullptr, 0);
  }
  CloseOut();
  close(err_);
}

void Process::Signal(int signal) const {
  if (pid_ > 0) kill(pid_, signal);
}

std::string Process::ReadOut(char end) const { return ReadUntil(out_, end); }

std::string Process::ReadErr(char end) const { return ReadUntil(err_, end); }

void Process::CloseOut() { close(std::exchange(out_, -1)); }

Finished Process::Finish() {
  std::vector<std::string> texts = ReadAll({out_, err_});
  int status = 0;
  Await([&] { return waitpid(pid_, &status, WNOHANG) != 0; });
  pid_ = 0;
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), std::move(texts[0]),
          std::move(texts[1])};
}

Finished RunClient(std::vector<std::string> arguments, std::vector<std::string> environment) {
  return Process(kClient, std::move(arguments), std::move(environment)).Finish();
}

Finished RunScript(const std::string& script) {
  return Process("/bin/sh", {"-c", "PATH=" ZERMELO_BINARY_DIR ":$PATH; " + script}).Finish();
}

std::string Scrape(const std::string& url) {
  const sockaddr_in name = {
      .sin_family = AF_INET,
      .sin_port = htons(static_cast<uint16_t>(std::stoi(url.substr(url.rfind(':') + 1)))),
      .sin_addr = {htonl(INADDR_LOOPBACK)}};
  constexpr std::string_view kRequest = "GET /metrics HTTP/1.0\r\n\r\n";
  const int stream = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  const bool is_sent =
      connect(stream, reinterpret_cast<const sockaddr*>(&name), sizeof name) == 0 &&
      write(stream, kRequest.data(), kRequest.size()) > 0;
  std::string page = is_sent ? ReadAll({stream})[0] : "";
  close(stream);
  return page;
}

}  // namespace zermelo::e2e
