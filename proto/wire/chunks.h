// Cutting answers into events of a size that every gRPC client accepts, and joining them again.

#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "zermelo/v1/event.pb.h"

namespace zermelo::wire {

// Leaves room under 1 MB for the messages around an event.
inline constexpr size_t kMostEventBytes = 990'000;
// A chunk, or a batch of rows, is closed before it passes this size.
inline constexpr size_t kChunkBytes = size_t{256} * 1024;

// The event itself, or its fragments if it is too big.
std::vector<v1::Event> SplitEvent(v1::Event event);

// The events that end a stream: any chunks, then the result.
std::vector<v1::Event> SplitResult(v1::Result result);

// Undoes both.
class Joiner {
 public:
  // Takes a stream's next event, and gives progress, rows or the whole result once there is one.
  // Throws std::runtime_error if fragments do not make an event.
  std::optional<v1::Event> Add(v1::Event event);

 private:
  std::string fragments_;
  v1::Result chunks_;
};

}  // namespace zermelo::wire
