#pragma once

#include <sys/types.h>

#include <mutex>
#include <string>

namespace zermelo::client {

// A zermelod for this process alone, found beside this program. The two talk over a pair of Unix
// sockets, which have no name: nobody else can connect, and there is nothing to clean up. The
// kernel kills the server when the thread that made this ends, however it ends.
class PrivateServer {
 public:
  // Make it before any other thread starts. Throws Error.
  explicit PrivateServer(const std::string& data_dir);
  ~PrivateServer();
  PrivateServer(const PrivateServer&) = delete;
  PrivateServer& operator=(const PrivateServer&) = delete;

  // This end, which the caller must close. It can be written to before the server is ready.
  int socket() const { return socket_; }

  // Once the connection is lost: what became of the server. Thread-safe.
  std::string DescribeExit();

 private:
  int Reap();

  pid_t pid_ = 0;
  int socket_ = -1;
  std::once_flag reaped_;
  int status_ = 0;
};

}  // namespace zermelo::client
