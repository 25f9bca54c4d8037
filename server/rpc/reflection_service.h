#pragma once

#include <memory>

#include "server/security/authenticator.h"

namespace grpc {
class Service;
}  // namespace grpc

namespace zermelo::server {

// grpc.reflection.v1alpha.ServerReflection. gRPC's own cannot be made to ask the Authenticator.
std::unique_ptr<grpc::Service> NewReflectionService(const Authenticator& authenticator);

}  // namespace zermelo::server
