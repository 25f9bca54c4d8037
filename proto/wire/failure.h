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
  std::string message;              // Any bytes.
  bool others_hold_memory = false;  // So it may well be answered later. A status does not carry it.
  v1::Known known;                  // The message tells of it too.
};

// Valid UTF-8, without its middle if it is too long for gRPC's trailers.
std::string FitTrailers(const std::string& message);

// Without its longest parts, if it is too long for them.
v1::Known FitTrailers(v1::Known known);

// The status with its detail, and its message made to fit.
grpc::Status ToStatus(const Failure& failure);

// Reads a status that is not OK. One made by gRPC itself gets the reason nearest to its code.
Failure FromStatus(const grpc::Status& status);

}  // namespace zermelo::wire
