#pragma once

#include <memory>

#include "server/scheduling/scheduler.h"

namespace grpc {
class Service;
}  // namespace grpc

namespace zermelo::server {

// zermelo.v1.SolverService. All its work is done by `scheduler`, which must outlive it.
std::unique_ptr<grpc::Service> NewSolverService(Scheduler& scheduler);

}  // namespace zermelo::server
