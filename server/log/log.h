// The server's log: a JSON object on each line of standard error. It is silent until it is started.
// Nobody waits for it: if its reader falls far behind, the oldest lines are dropped.

#pragma once

#include <cstddef>
#include <initializer_list>
#include <string_view>
#include <variant>

namespace zermelo::server {

enum class LogLevel { kInfo, kWarning, kError, kOff };

struct LogField {
  std::string_view name;
  std::variant<std::string_view, double> value;  // Any bytes. An empty text is left out.
};

// Call it at most once, before other threads start. It takes gRPC's own messages too.
void StartLog(LogLevel least);

void Log(LogLevel level, std::string_view event, std::initializer_list<LogField> fields = {});

// Gives the lines so far a moment to be written.
void FlushLog();

// For a line that could not be made.
void CountDroppedLogLine() noexcept;
size_t DroppedLogLines();

}  // namespace zermelo::server
