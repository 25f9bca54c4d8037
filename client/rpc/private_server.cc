#include "client/rpc/private_server.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <filesystem>
#include <system_error>
#include <utility>

#include "client/error.h"

namespace zermelo::client {
namespace {

[[noreturn]] void CannotStart(const std::string& program) {
  throw Error(Exit::kUnreachable, fmt::format("cannot start {}: {}; name a server with --server",
                                              program, std::generic_category().message(errno)));
}

[[noreturn]] void BecomeServer(const std::string& program, const std::string& data_dir, int socket,
                               pid_t client) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() == client) {  // Or it died before that took effect.
    const std::string inherited = std::to_string(dup(socket));
    execl(program.c_str(), program.c_str(), "--connection-fd", inherited.c_str(), data_dir.c_str(),
          nullptr);
  }
  _exit(127);
}

}  // namespace

PrivateServer::PrivateServer(const std::string& data_dir) {
  const std::string program =
      std::filesystem::read_symlink("/proc/self/exe").replace_filename("zermelod");
  std::array<int, 2> ends{};
  if (access(program.c_str(), X_OK) != 0 ||
      socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0, ends.data()) != 0) {
    CannotStart(program);
  }
  const pid_t client = getpid();
  pid_ = fork();
  if (pid_ < 0) CannotStart(program);
  if (pid_ == 0) BecomeServer(program, data_dir, ends[1], client);
  close(ends[1]);
  socket_ = ends[0];
}

PrivateServer::~PrivateServer() {
  if (pid_ <= 0) return;
  kill(pid_, SIGKILL);  // What it keeps is safe at every moment.
  Reap();
}

std::string PrivateServer::DescribeExit() {
  std::call_once(reaped_, [&] {
    kill(pid_, SIGTERM);  // In case it lives.
    status_ = Reap();
  });
  if (!WIFSIGNALED(status_)) return fmt::format("exited with status {}", WEXITSTATUS(status_));
  if (WTERMSIG(status_) == SIGKILL) return "was killed, perhaps for want of memory: try --memory";
  return fmt::format("died of signal {}", WTERMSIG(status_));
}

int PrivateServer::Reap() {
  int status = 0;
  waitpid(std::exchange(pid_, 0), &status, 0);
  return status;
}

}  // namespace zermelo::client
