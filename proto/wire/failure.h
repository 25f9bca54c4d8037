#pragma once

#include <string>

#include "zermelo/v1/error.pb.h"

namespace grpc {
class Status;
}  // namespace grpc

namespace zermelo::wire {

// Why a call has no answer.
struct Failure {
  v1::ErrorReason reason = v1::ERROR_REASON_INTERNAL;
  std::string message;  // Any bytes.
};

// The status with its detail. A message too long for gRPC's trailers loses its middle.
grpc::Status ToStatus(const Failure& failure);

// Reads a status that is not OK. One made by gRPC itself gets the reason nearest to its code.
Failure FromStatus(const grpc::Status& status);

}  // namespace zermelo::wire
