#include "server/health.h"

#include <grpcpp/generic/async_generic_service.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include <chrono>
#include <stdexcept>
#include <utility>

#include "server/log/log.h"
#include "server/scheduling/pause.h"
#include "server/security/address.h"

namespace zermelo::server {

Health::Health(grpc::Server& server, const std::string& address, const JobStore* store,
               const Dispatcher* dispatcher)
    : store_(store), dispatcher_(dispatcher), services_{server.GetHealthCheckService()} {
  if (!address.empty()) Listen(address);
  Publish();
  if (store == nullptr && dispatcher == nullptr) return;
  watcher_ = std::jthread([this](const std::stop_token& stop) { Watch(stop); });
}

Health::~Health() {
  watcher_ = {};
  if (own_server_) own_server_->Shutdown(std::chrono::system_clock::now());
}

void Health::Shutdown() {
  for (grpc::HealthCheckServiceInterface* service : services_) service->Shutdown();
}

void Health::Listen(const std::string& address) {
  CheckAddressIsFree(address);
  // gRPC starts no server without a service. This one answers UNIMPLEMENTED.
  no_other_calls_ = std::make_unique<grpc::CallbackGenericService>();
  int port = 0;
  own_server_ = grpc::ServerBuilder()
                    .AddListeningPort(address, grpc::InsecureServerCredentials(), &port)
                    .AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0)
                    .RegisterCallbackGenericService(no_other_calls_.get())
                    .BuildAndStart();
  if (!own_server_) throw std::runtime_error("cannot listen on " + address);
  address_ = WithPort(address, port);
  services_.push_back(own_server_->GetHealthCheckService());
}

void Health::Publish() {
  const bool is_well = !store_fault_ && !broker_fault_;
  for (grpc::HealthCheckServiceInterface* service : services_) {
    service->SetServingStatus("zermelo.v1.SolverService", !broker_fault_);
    service->SetServingStatus("zermelo.v1.JobService", store_ != nullptr && is_well);
    service->SetServingStatus("", is_well);
  }
}

void Health::Watch(const std::stop_token& stop) {
  constexpr std::chrono::milliseconds kBetweenLooks{100};
  while (Pause(kBetweenLooks, stop)) {
    auto store_fault = store_ != nullptr ? store_->Fault() : std::nullopt;
    auto broker_fault = dispatcher_ != nullptr ? dispatcher_->Fault() : std::nullopt;
    if (store_fault == store_fault_ && broker_fault == broker_fault_) continue;
    store_fault_ = std::move(store_fault);
    broker_fault_ = std::move(broker_fault);
    Publish();
    if (const std::optional<std::string>& fault = store_fault_ ? store_fault_ : broker_fault_) {
      Log(LogLevel::kError, "health", {{"status", "NOT_SERVING"}, {"message", *fault}});
    } else {
      Log(LogLevel::kInfo, "health", {{"status", "SERVING"}});
    }
  }
}

}  // namespace zermelo::server
