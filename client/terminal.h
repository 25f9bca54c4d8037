// The client's standard output and error.

#pragma once

#include <cstddef>
#include <string_view>

namespace zermelo::client {

// Makes Ctrl-C erase the status line and exit, and a closed pipe an error that can be handled. The
// server sees the connection close, and stops work.
void HandleSignals();

// These erase the status line first. They throw Error if the output cannot be written, with no
// message if its reader has merely had enough.
void PrintText(std::string_view text);  // Escapes control characters.
void PrintJson(std::string_view json);

// A line on standard error, with control characters escaped.
void PrintNotice(std::string_view text);

// The width of the terminal on standard output, or 0 if it is none.
size_t OutputWidth();
// The width of the terminal on standard error, or 0 if it is none, or cannot redraw a line.
size_t StatusWidth();
// Replaces the status line. `line` must be printable, and narrower than the terminal.
void ShowStatus(std::string_view line);
void EraseStatus();

}  // namespace zermelo::client
