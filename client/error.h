#pragma once

#include <stdexcept>
#include <string>

#include "zermelo/v1/error.pb.h"

namespace zermelo::client {

// Exit statuses.
enum class Exit {
  kAnswered = 0,
  kFault = 1,
  kBadInput = 2,
  kOutOfBudget = 3,
  kUnreachable = 4,
  kInterrupted = 130,
};

// Ends the client. The message, if there is one, is for the user, and may hold any bytes.
class Error : public std::runtime_error {
 public:
  Error(Exit status, const std::string& message,
        v1::ErrorReason reason = v1::ERROR_REASON_UNSPECIFIED)
      : std::runtime_error(message), status_(status), reason_(reason) {}

  Exit status() const { return status_; }
  // If a server gave one.
  v1::ErrorReason reason() const { return reason_; }

 private:
  Exit status_;
  v1::ErrorReason reason_;
};

}  // namespace zermelo::client
