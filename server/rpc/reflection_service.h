#pragma once

#include <memory>

#include "server/security/gate.h"

namespace grpc {
class Service;
}  // namespace grpc

namespace zermelo::server {

// grpc.reflection.v1alpha.ServerReflection. gRPC's own cannot be put behind a gate.
std::unique_ptr<grpc::Service> NewReflectionService(const Gate& gate);

}  // namespace zermelo::server
