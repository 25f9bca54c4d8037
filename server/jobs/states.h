#pragma once

#include <string>
#include <string_view>

#include "proto/wire/failure.h"
#include "proto/wire/utf8.h"
#include "zermelo/v1/job.pb.h"

namespace zermelo::server {

inline bool IsFinished(const v1::Job& job) { return job.state() >= v1::JOB_STATE_SUCCEEDED; }

// Makes it failed or cancelled, as the reason says.
inline void Fail(const wire::Failure& why, v1::Job& job) {
  job.set_state(why.reason == v1::ERROR_REASON_CANCELLED ? v1::JOB_STATE_CANCELLED
                                                         : v1::JOB_STATE_FAILED);
  job.mutable_error()->set_reason(why.reason);
  job.mutable_error()->set_message(wire::FitTrailers(wire::ValidUtf8(why.message)));
  if (why.known.ByteSizeLong() > 0)
    *job.mutable_error()->mutable_known() = wire::FitTrailers(why.known);
}

// These leave out the prefix: "QUEUED", "BAD_RULES".
inline std::string NameOf(v1::JobState state) {
  return v1::JobState_Name(state).substr(std::string_view("JOB_STATE_").size());
}
inline std::string NameOf(v1::ErrorReason reason) {
  return v1::ErrorReason_Name(reason).substr(std::string_view("ERROR_REASON_").size());
}

}  // namespace zermelo::server
