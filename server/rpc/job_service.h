#pragma once

#include <memory>

#include "server/jobs/desk.h"
#include "server/security/gate.h"

namespace grpc {
class Service;
}  // namespace grpc

namespace zermelo::server {

// zermelo.v1.JobService. `desk` is null if the server keeps no jobs. Both must outlive it.
std::unique_ptr<grpc::Service> NewJobService(const Gate& gate, JobDesk* desk);

}  // namespace zermelo::server
