#include "proto/wire/failure.h"

#include <fmt/core.h>
#include <grpcpp/support/status.h>

#include <algorithm>
#include <string_view>

#include "proto/wire/utf8.h"

namespace zermelo::wire {
namespace {

grpc::StatusCode CodeOf(v1::ErrorReason reason) {
  switch (reason) {
    case v1::ERROR_REASON_UNKNOWN_GAME:
    case v1::ERROR_REASON_UNKNOWN_JOB:
    case v1::ERROR_REASON_UNKNOWN_TABLE:
      return grpc::NOT_FOUND;
    case v1::ERROR_REASON_BAD_SETTING:
    case v1::ERROR_REASON_BAD_MOVE:
    case v1::ERROR_REASON_BAD_RULES:
    case v1::ERROR_REASON_BAD_REQUEST:
    case v1::ERROR_REASON_LIMIT_PASSED:
      return grpc::INVALID_ARGUMENT;
    case v1::ERROR_REASON_OUT_OF_TIME:
      return grpc::DEADLINE_EXCEEDED;
    case v1::ERROR_REASON_OUT_OF_MEMORY:
    case v1::ERROR_REASON_QUEUE_FULL:
    case v1::ERROR_REASON_DISK_FULL:
    case v1::ERROR_REASON_OUT_OF_DISK:
      return grpc::RESOURCE_EXHAUSTED;
    case v1::ERROR_REASON_UNKNOWN_OUTCOME:
      return grpc::OUT_OF_RANGE;
    case v1::ERROR_REASON_UNAUTHENTICATED:
      return grpc::UNAUTHENTICATED;
    case v1::ERROR_REASON_NO_JOB_STORE:
    case v1::ERROR_REASON_NO_TABLE_STORE:
      return grpc::FAILED_PRECONDITION;
    case v1::ERROR_REASON_UNAVAILABLE:
      return grpc::UNAVAILABLE;
    case v1::ERROR_REASON_CANCELLED:
      return grpc::CANCELLED;
    default:
      return grpc::INTERNAL;
  }
}

v1::ErrorReason NearestReason(grpc::StatusCode code) {
  switch (code) {
    case grpc::INVALID_ARGUMENT:
    case grpc::NOT_FOUND:
      return v1::ERROR_REASON_BAD_REQUEST;
    case grpc::RESOURCE_EXHAUSTED:  // A message past the size limit.
      return v1::ERROR_REASON_LIMIT_PASSED;
    case grpc::DEADLINE_EXCEEDED:
      return v1::ERROR_REASON_OUT_OF_TIME;
    case grpc::UNAUTHENTICATED:
      return v1::ERROR_REASON_UNAUTHENTICATED;
    case grpc::UNAVAILABLE:
    case grpc::CANCELLED:  // By the other end, or the caller would not be reading the status.
      return v1::ERROR_REASON_UNAVAILABLE;
    default:
      return v1::ERROR_REASON_INTERNAL;
  }
}

// gRPC percent-encodes the message.
size_t EncodedSize(std::string_view text) {
  const auto is_encoded = [](unsigned char byte) {
    return byte < ' ' || byte > '~' || byte == '%';
  };
  return text.size() + 2 * std::ranges::count_if(text, is_encoded);
}

}  // namespace

// Clients refuse trailers past 8 KiB, and the message is there twice, once in base64.
std::string FitTrailers(const std::string& message) {
  constexpr size_t kMostBytes = 3000;
  std::string fitted = message;
  for (size_t kept = kMostBytes / 2; EncodedSize(fitted) > kMostBytes; kept -= kept / 8) {
    fitted = fmt::format("{} [...] {}", Head(message, kept), Tail(message, kept));
  }
  return fitted;
}

v1::Known FitTrailers(v1::Known known) {
  constexpr size_t kMostBytes = 500;
  constexpr size_t kMostDigits = 200;
  if (known.score_at_least().size() > kMostDigits) known.clear_score_at_least();
  if (known.score_at_most().size() > kMostDigits) known.clear_score_at_most();
  for (auto* moves : {known.mutable_drawing_moves(), known.mutable_losing_moves(),
                      known.mutable_winning_moves()}) {
    while (!moves->empty() && known.ByteSizeLong() > kMostBytes) moves->RemoveLast();
  }
  return known;
}

grpc::Status ToStatus(const Failure& failure) {
  v1::ErrorDetail detail;
  detail.set_reason(failure.reason);
  if (failure.known.ByteSizeLong() > 0) *detail.mutable_known() = FitTrailers(failure.known);
  v1::ErrorStatus status;
  status.set_code(CodeOf(failure.reason));
  status.set_message(FitTrailers(ValidUtf8(failure.message)));
  status.add_details()->PackFrom(detail);
  return {CodeOf(failure.reason), status.message(), status.SerializeAsString()};
}

Failure FromStatus(const grpc::Status& status) {
  if (v1::ErrorStatus details; details.ParseFromString(status.error_details())) {
    for (const google::protobuf::Any& any : details.details()) {
      v1::ErrorDetail detail;
      if (any.UnpackTo(&detail))
        return {
            .reason = detail.reason(), .message = status.error_message(), .known = detail.known()};
    }
  }
  return {NearestReason(status.error_code()), status.error_message()};
}

}  // namespace zermelo::wire
