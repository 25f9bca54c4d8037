#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "core/base/array.h"
#include "core/engines/fill/slots.h"
#include "core/game/coordinates.h"
#include "core/kernels/fill.h"

namespace zermelo {

// Runs a kernel of core/kernels/fill.h over an array, on all the threads of a budget. If a call
// throws, what was stored is true, and the next goes on. Not thread-safe.
class Filler {
 public:
  // All must outlive it. `grundy_values` is FillJob::reached_count.
  Filler(const ArrayCode& code, const ArrayForm& form, const Coordinates& coordinates,
         const Slots& slots, void* codes, uint64_t grundy_values, Budget& budget);
  ~Filler();

  // Fills the indexes below `end`, unless the rules fail so dearly that it gives up for good.
  void FillTo(uint64_t end);

  // Another has filled the indexes from done() to `end`.
  void SkipTo(uint64_t end) { done_ = end; }

  // Every index below this has its last code.
  uint64_t done() const { return done_; }
  bool has_given_up() const { return has_given_up_; }
  bool has_overflowed() const;

 private:
  class Worker;
  struct Shared;

  const ArrayCode& code_;
  const ArrayForm& form_;
  const Slots& slots_;
  void* codes_;
  uint64_t grundy_values_;
  Budget& budget_;
  uint64_t slice_;  // The indexes in a block, or 0 if that depends on the pace.
  std::vector<std::unique_ptr<Worker>> workers_;
  uint64_t done_ = 0;
  bool has_given_up_ = false;
};

}  // namespace zermelo
