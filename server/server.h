#pragma once

#include <memory>
#include <string>

#include "server/options.h"

namespace zermelo::server {

// The services, with health and reflection, running until they are stopped.
class Server {
 public:
  // Throws std::runtime_error if it cannot listen.
  explicit Server(const Options& options);
  // Stops, and waits for the workers.
  ~Server();

  // Where it listens, with the port that it really got.
  const std::string& address() const;

  // Ends the calls in progress as UNAVAILABLE. Does not wait for their work to stop.
  void Stop();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace zermelo::server
