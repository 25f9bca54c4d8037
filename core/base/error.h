#pragma once

#include <optional>
#include <stdexcept>
#include <string>

namespace zermelo {

// Why a question has no answer.
enum class Reason {
  kUnknownGame,
  kUnknownTable,
  kNoTableStore,
  kBadSetting,
  kBadMove,
  kBadRules,        // The rules are malformed, or failed while they ran.
  kBadRequest,      // An option makes no sense, such as a player that the game does not offer.
  kLimitPassed,     // A stated limit, which no budget lifts.
  kUnknownOutcome,  // The answer depends on a position at which the rules give UNKNOWN.
  kOutOfTime,
  kOutOfMemory,
  kOutOfDisk,  // Its budget ran out, it is full, or it cannot be written.
  kCancelled,
};

// The one exception that the library throws on purpose. Its message is written for the user, and
// may quote the user's own text, so whoever prints it must escape control characters.
class Error : public std::runtime_error {
 public:
  Error(Reason reason, const std::string& message) : std::runtime_error(message), reason_(reason) {}

  // For a question that is within its own budget, and so may well be answered later.
  static Error OthersHoldMemory() {
    Error error(Reason::kOutOfMemory,
                "other questions hold the rest of the server's memory, so the answer is unknown");
    error.others_hold_memory_ = true;
    return error;
  }

  static Error UnknownOutcome() {
    return {Reason::kUnknownOutcome,
            "the answer is unknown: it depends on positions at which the rules give UNKNOWN"};
  }

  Reason reason() const { return reason_; }
  bool others_hold_memory() const { return others_hold_memory_; }

  // Whether a larger budget, or more patience, might have given an answer.
  bool ran_out() const {
    return reason_ == Reason::kOutOfTime || reason_ == Reason::kOutOfMemory ||
           reason_ == Reason::kOutOfDisk || reason_ == Reason::kCancelled;
  }
  // Whether nothing is wrong with the question, so that what was proved of it is worth telling.
  bool leaves_unknown() const {
    return (ran_out() && reason_ != Reason::kCancelled) || reason_ == Reason::kUnknownOutcome;
  }

 private:
  Reason reason_;
  bool others_hold_memory_ = false;
};

// What `answer` gives, or nothing if that depends on UNKNOWN.
template <typename Answer>
auto IfKnown(Answer answer) -> std::optional<decltype(answer())> {
  try {
    return answer();
  } catch (const Error& error) {
    if (error.reason() != Reason::kUnknownOutcome) throw;
    return std::nullopt;
  }
}

}  // namespace zermelo
