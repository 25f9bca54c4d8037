#pragma once

#include <any>
#include <chrono>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>

#include "core/base/budget.h"
#include "proto/wire/failure.h"
#include "server/scheduling/run_slot.h"
#include "zermelo/v1/event.pb.h"
#include "zermelo/v1/query.pb.h"

namespace zermelo::server {

// What a task's work is given each time that it is run.
struct Attempt {
  Budget& budget;
  // Work that blocks must wake when `stop` is stopped, and release its slot meanwhile.
  std::stop_token stop;
  RunSlot& slot;
  // A brief run without a slot. If it runs out of time the work is done again, so it must not
  // block, and must have no effect but its answer.
  bool trial = false;
  // When the time of the task's first caller is up, and what is then to be its answer in place of a
  // failure.
  std::optional<std::chrono::steady_clock::time_point> deadline;
  std::function<void(std::any)> offer;
};

struct TaskResult {
  std::optional<wire::Failure> failure;
  std::any answer;  // What the work returned, if there is no failure.
};

// Work, and whom to tell about it. The listeners are called from any thread, one at a time; they
// must be brief and must not call the TaskHandle.
struct TaskSpec {
  v1::Budget budget;
  // Tasks that overlap and have the same key, unless it is empty, share the work of the
  // first.
  std::string key;
  // It starts at low priority, where other work sinks to that only once it proves long. For work
  // that keeps threads of its own, which take the priority that it has when they start.
  bool background = false;
  // It has waited in a queue of its own: it is never refused for lack of room, and gets no trial.
  bool admitted = false;

  // Runs on a worker, and may throw. It may still be running after `on_end`, so it must own
  // whatever it uses.
  std::function<std::any(const Attempt&)> work;
  // Optional. Never called after `on_end`.
  std::function<void(v1::Progress)> on_progress;
  // Called exactly once.
  std::function<void(TaskResult)> on_end;
};

}  // namespace zermelo::server
