#pragma once

#include <chrono>
#include <cstddef>
#include <future>
#include <memory>
#include <stop_token>

#include "core/rules/native/jit.h"

namespace zermelo::rules {

// A module that is compiled on a thread of its own, which nobody has to wait for. Thread-safe.
class Compilation {
 public:
  explicit Compilation(ModuleText module);
  // One that has not begun is dropped.
  ~Compilation() { abandoned_.request_stop(); }
  Compilation(const Compilation&) = delete;
  Compilation& operator=(const Compilation&) = delete;

  // About what the code of rules with this Selection::weight holds on to.
  static size_t BytesFor(size_t weight) { return (size_t{128} << 10) + 100 * weight; }

  // Returns whether it has ended.
  bool WaitFor(std::chrono::milliseconds time) const;
  // REQUIRES: it has ended. Throws std::runtime_error if LLVM failed.
  const MachineCode& code() const { return code_.get(); }

 private:
  std::stop_source abandoned_;
  std::shared_future<MachineCode> code_;
};

}  // namespace zermelo::rules
