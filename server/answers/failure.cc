#include "server/answers/failure.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <new>

#include "core/base/bytes.h"
#include "core/base/error.h"
#include "server/answers/convert.h"

namespace zermelo::server {
namespace {

v1::ErrorReason ReasonOf(const Error& error) {
  switch (error.reason()) {
    case Reason::kUnknownGame:
      return v1::ERROR_REASON_UNKNOWN_GAME;
    case Reason::kUnknownTable:
      return v1::ERROR_REASON_UNKNOWN_TABLE;
    case Reason::kNoTableStore:
      return v1::ERROR_REASON_NO_TABLE_STORE;
    case Reason::kBadSetting:
      return v1::ERROR_REASON_BAD_SETTING;
    case Reason::kBadMove:
      return v1::ERROR_REASON_BAD_MOVE;
    case Reason::kBadRules:
      return v1::ERROR_REASON_BAD_RULES;
    case Reason::kBadRequest:
      return v1::ERROR_REASON_BAD_REQUEST;
    case Reason::kLimitPassed:
      return v1::ERROR_REASON_LIMIT_PASSED;
    case Reason::kUnknownOutcome:
      return v1::ERROR_REASON_UNKNOWN_OUTCOME;
    case Reason::kOutOfTime:
      return v1::ERROR_REASON_OUT_OF_TIME;
    case Reason::kOutOfMemory:
      return v1::ERROR_REASON_OUT_OF_MEMORY;
    case Reason::kOutOfDisk:
      return v1::ERROR_REASON_OUT_OF_DISK;
    case Reason::kCancelled:
      return v1::ERROR_REASON_CANCELLED;
  }
  return v1::ERROR_REASON_INTERNAL;
}

}  // namespace

wire::Failure FailureOfCurrentException() {
  try {
    throw;
  } catch (const Error& error) {
    return {ReasonOf(error), error.what(), error.others_hold_memory()};
  } catch (const Refusal& refusal) {
    return {
        .reason = refusal.reason(), .message = refusal.what(), .known = refusal.failure().known};
  } catch (const Damage& damage) {
    return {v1::ERROR_REASON_INTERNAL,
            fmt::format("a file that was in use {}, so the answer is unknown", damage.what())};
  } catch (const std::bad_alloc&) {
    return {v1::ERROR_REASON_OUT_OF_MEMORY,
            "the server's machine ran out of memory, so the answer is unknown"};
  } catch (const std::exception& error) {
    return {v1::ERROR_REASON_INTERNAL, fmt::format("a fault in the server: {}", error.what())};
  } catch (...) {
    return {v1::ERROR_REASON_INTERNAL, "a fault in the server"};
  }
}

wire::Failure WithKnown(wire::Failure failure, const Progress& progress) {
  constexpr std::array kLeaveUnknown = {
      v1::ERROR_REASON_OUT_OF_TIME, v1::ERROR_REASON_OUT_OF_MEMORY, v1::ERROR_REASON_OUT_OF_DISK,
      v1::ERROR_REASON_UNKNOWN_OUTCOME};
  if (std::ranges::count(kLeaveUnknown, failure.reason) == 0) return failure;
  const Known known = progress.Read().known;
  failure.message = known.AppendedTo(failure.message);
  failure.known = ToProto(known);
  return failure;
}

}  // namespace zermelo::server
