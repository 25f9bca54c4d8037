#pragma once

#include <memory>

#include "server/jobs/manager.h"
#include "server/security/authenticator.h"

namespace grpc {
class Service;
}  // namespace grpc

namespace zermelo::server {

// zermelo.v1.JobService. `manager` is null if the server keeps no jobs. Both must outlive it.
std::unique_ptr<grpc::Service> NewJobService(const Authenticator& authenticator,
                                             JobManager* manager);

}  // namespace zermelo::server
