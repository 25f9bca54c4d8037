#pragma once

#include <memory>
#include <string>

#include "server/jobs/store.h"
#include "server/scheduling/scheduler.h"

namespace zermelo::server {

class Dispatcher;

// Serves Prometheus metrics over HTTP, at /metrics. Thread-safe.
class Metrics {
 public:
  // `address` is HOST:PORT. `dispatcher` and `store` may be null; they and `scheduler` must outlive
  // this. Throws std::runtime_error if it cannot listen.
  Metrics(const std::string& address, Scheduler& scheduler, Dispatcher* dispatcher,
          JobStore* store);
  ~Metrics();

  // With the port that it really got.
  const std::string& address() const;

  // The texts must come from small sets. `reason` is empty if the status has none.
  void CountCall(const std::string& method, const std::string& code, const std::string& reason,
                 double seconds);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace zermelo::server
