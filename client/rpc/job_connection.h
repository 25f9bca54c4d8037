#pragma once

#include <chrono>
#include <memory>
#include <string>

#include "absl/functional/function_ref.h"
#include "client/rpc/endpoint.h"
#include "zermelo/v1/job.pb.h"

namespace zermelo::client {

// The job service of one server. Each call throws Error, with the exit status that it deserves.
class JobConnection {
 public:
  explicit JobConnection(const Endpoint& endpoint);
  ~JobConnection();

  v1::Job Submit(const v1::Query& query, const std::string& idempotency_key);
  v1::Job Get(const std::string& id);
  v1::ListJobsResponse List(const v1::ListJobsRequest& request);
  v1::Job Cancel(const std::string& id);
  void Delete(const std::string& id);

  // Gives `take` what Connection::Run would. If the server is lost it says so on standard error,
  // and goes on from the same row if the server is back within `patience`.
  void Watch(const std::string& id, std::chrono::milliseconds patience,
             absl::FunctionRef<void(const v1::Event&)> take);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace zermelo::client
