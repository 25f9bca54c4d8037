#pragma once

#include <memory>
#include <stdexcept>
#include <string>

#include "core/base/progress.h"
#include "proto/wire/failure.h"

namespace zermelo::server {

// A failure of the server's own making, where Error is the library's.
class Refusal : public std::runtime_error {
 public:
  Refusal(v1::ErrorReason reason, const std::string& message)
      : Refusal(wire::Failure{reason, message}) {}
  explicit Refusal(const wire::Failure& failure)
      : std::runtime_error(failure.message), failure_(std::make_shared<wire::Failure>(failure)) {}

  v1::ErrorReason reason() const { return failure_->reason; }
  const wire::Failure& failure() const { return *failure_; }

 private:
  std::shared_ptr<const wire::Failure> failure_;  // Copying an exception must not throw.
};

// Call it only in a catch block.
wire::Failure FailureOfCurrentException();

// If the failure leaves the answer unknown, adds what the work had proved.
wire::Failure WithKnown(wire::Failure failure, const Progress& progress);

inline wire::Failure Stopping() { return {v1::ERROR_REASON_UNAVAILABLE, "the server is stopping"}; }

}  // namespace zermelo::server
