#pragma once

#include <memory>

#include "server/scheduling/scheduler.h"
#include "server/security/authenticator.h"

namespace grpc {
class Service;
}  // namespace grpc

namespace zermelo::server {

class Dispatcher;

// zermelo.v1.SolverService. All its work is done by `scheduler`. `dispatcher` is null for a server
// that works alone. All three must outlive it.
std::unique_ptr<grpc::Service> NewSolverService(const Authenticator& authenticator,
                                                Scheduler& scheduler, Dispatcher* dispatcher);

}  // namespace zermelo::server
