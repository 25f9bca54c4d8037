#pragma once

#include <memory>

#include "server/scheduling/scheduler.h"
#include "server/security/gate.h"

namespace grpc {
class Service;
}  // namespace grpc

namespace zermelo::server {

// zermelo.v1.SolverService. All its work is done by `scheduler`. Both must outlive it.
std::unique_ptr<grpc::Service> NewSolverService(const Gate& gate, Scheduler& scheduler);

}  // namespace zermelo::server
