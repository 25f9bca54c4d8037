// Printing the answer to a query as it arrives, by whatever route.

#pragma once

#include <memory>

#include "absl/functional/function_ref.h"
#include "client/arguments/command.h"
#include "client/rpc/connection.h"
#include "zermelo/v1/event.pb.h"

namespace zermelo::client {

// One verb's output. Each call may throw Error.
class Report {
 public:
  virtual ~Report() = default;

  virtual void OnRows(const v1::Rows& rows) = 0;
  // One of these two comes last.
  virtual void OnResult(const v1::Result& result) = 0;
  virtual void OnFailure() {}
};

using EventSink = absl::FunctionRef<void(const v1::Event&)>;

// Prints, as `command` asks, the events of its query, which `run` gives to its argument.
void PrintAnswer(const Command& command, absl::FunctionRef<void(EventSink)> run);

// For a query that gives no rows. It shows the progress. Throws Error.
v1::Result AwaitResult(Connection& connection, const v1::Query& query, ProgressMode mode);

void ShowProgress(const v1::Progress& progress, ProgressMode mode);

}  // namespace zermelo::client
