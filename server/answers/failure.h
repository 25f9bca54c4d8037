#pragma once

#include <stdexcept>
#include <string>

#include "proto/wire/failure.h"

namespace zermelo::server {

// A failure of the server's own making, where Error is the library's.
class Refusal : public std::runtime_error {
 public:
  Refusal(v1::ErrorReason reason, const std::string& message)
      : std::runtime_error(message), reason_(reason) {}
  explicit Refusal(const wire::Failure& failure) : Refusal(failure.reason, failure.message) {}

  v1::ErrorReason reason() const { return reason_; }

 private:
  v1::ErrorReason reason_;
};

// Call it only in a catch block.
wire::Failure FailureOfCurrentException();

inline wire::Failure Stopping() { return {v1::ERROR_REASON_UNAVAILABLE, "the server is stopping"}; }

}  // namespace zermelo::server
