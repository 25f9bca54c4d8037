#pragma once

#include <stdexcept>
#include <string>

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
  Error(Exit status, const std::string& message) : std::runtime_error(message), status_(status) {}

  Exit status() const { return status_; }

 private:
  Exit status_;
};

}  // namespace zermelo::client
