#pragma once

#include <memory>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "server/cluster/dispatcher.h"
#include "server/jobs/store.h"

namespace grpc {
class CallbackGenericService;
class HealthCheckServiceInterface;
class Server;
}  // namespace grpc

namespace zermelo::server {

// Keeps the answers to health checks true to the state of the job store and of the broker.
class Health {
 public:
  // `store` and `dispatcher` may be null; they and `server` must outlive this. Unless `address` is
  // empty, checks are answered there too, without TLS. Throws std::runtime_error if it cannot
  // listen.
  Health(grpc::Server& server, const std::string& address, const JobStore* store,
         const Dispatcher* dispatcher);
  ~Health();

  // With the port that it really got.
  const std::string& address() const { return address_; }

  // Every answer is NOT_SERVING from now on.
  void Shutdown();

 private:
  void Listen(const std::string& address);
  void Publish();
  void Watch(const std::stop_token& stop);

  const JobStore* store_;
  const Dispatcher* dispatcher_;
  std::unique_ptr<grpc::CallbackGenericService> no_other_calls_;
  std::unique_ptr<grpc::Server> own_server_;
  std::string address_;
  std::vector<grpc::HealthCheckServiceInterface*> services_;
  std::optional<std::string> store_fault_;
  std::optional<std::string> broker_fault_;
  std::jthread watcher_;
};

}  // namespace zermelo::server
