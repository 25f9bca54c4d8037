#include "server/rpc/services.h"

#include "grpc/health/v1/health.pb.h"
#include "grpc/reflection/v1alpha/reflection.pb.h"
#include "zermelo/v1/job.pb.h"
#include "zermelo/v1/solver.pb.h"

namespace zermelo::server {
namespace {

template <typename Request>
const google::protobuf::ServiceDescriptor* ServiceOf() {
  return Request::descriptor()->file()->service(0);
}

}  // namespace

std::vector<const google::protobuf::ServiceDescriptor*> AllServices() {
  return {ServiceOf<grpc::health::v1::HealthCheckRequest>(),
          ServiceOf<grpc::reflection::v1alpha::ServerReflectionRequest>(),
          ServiceOf<v1::SubmitJobRequest>(), ServiceOf<v1::RunRequest>()};
}

}  // namespace zermelo::server
