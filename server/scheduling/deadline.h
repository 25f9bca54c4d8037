#pragma once

#include <utility>

#include "proto/wire/chunks.h"
#include "server/answers/execute.h"
#include "server/scheduling/task_spec.h"

namespace zermelo::server {

// For a task whose answer is what `wrap` makes of a Result. `attempt` must outlive it.
template <typename Wrap>
Deadline DeadlineOf(const Attempt& attempt, Wrap wrap) {
  return {attempt.deadline,
          [&attempt, wrap](v1::Result result) { attempt.offer(wrap(std::move(result))); }};
}

// For one whose answer is the last events of a stream.
inline Deadline StreamDeadline(const Attempt& attempt) {
  return DeadlineOf(attempt, wire::SplitResult);
}

}  // namespace zermelo::server
