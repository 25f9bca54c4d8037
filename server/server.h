#pragma once

#include <memory>
#include <string>

#include "server/options.h"

namespace zermelo::server {

// The services, with health, reflection and metrics, running until they are stopped.
class Server {
 public:
  // Throws std::runtime_error if it cannot listen, or cannot use a file or a broker that the
  // options name.
  explicit Server(const Options& options);
  // Stops, and waits for the workers.
  ~Server();

  // Where it listens, with the port that it really got. The last two are empty unless the options
  // ask for them.
  const std::string& address() const;
  const std::string& health_address() const;
  std::string metrics_address() const;

  // Calls are accepted from the first, but no job runs and no worker is answered until this.
  void Start();

  // Turns health to NOT_SERVING and takes on no more work. What it has goes on.
  void Drain();
  // Whether any question is open, or any job running.
  bool busy() const;

  // Ends the calls in progress as UNAVAILABLE, and leaves unfinished jobs queued on disk. Does not
  // wait for their work to stop.
  void Stop();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace zermelo::server
